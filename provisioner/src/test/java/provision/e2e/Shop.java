package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;

/** A replicated application with a NodePort and a disruption budget. */
final class Shop {
    static final int PORT = 30080;

    private Shop() {}

    /** Like any application that is fit for a drain, it answers for a moment after it has been told to end. */
    static void open(LabInventory inventory, List<LabHost> hosts) {
        Path manifest = inventory.write("shop.yaml", """
                apiVersion: apps/v1
                kind: Deployment
                metadata: {name: shop}
                spec:
                  replicas: %d
                  selector: {matchLabels: {app: shop}}
                  template:
                    metadata: {labels: {app: shop}}
                    spec:
                      terminationGracePeriodSeconds: 4
                      containers:
                        - name: shop
                          image: lab.invalid/busybox:1.37.0
                          command: [sh, -c, 'echo welcome >/tmp/index.html; exec httpd -f -h /tmp']
                          resources: {requests: {memory: 16Mi}}
                          readinessProbe: {tcpSocket: {port: 80}, periodSeconds: 2}
                ---
                apiVersion: v1
                kind: Service
                metadata: {name: shop}
                spec: {type: NodePort, selector: {app: shop}, ports: [{port: 80, nodePort: %d}]}
                ---
                apiVersion: policy/v1
                kind: PodDisruptionBudget
                metadata: {name: shop}
                spec: {maxUnavailable: 1, selector: {matchLabels: {app: shop}}}
                """.formatted(hosts.size(), PORT));
        inventory.kubectl().run("apply", "-f", manifest.toString());
        await(inventory, hosts);
    }

    static void await(LabInventory inventory, List<LabHost> hosts) {
        Await.until("the shop is open", () -> {
            assertThat(inventory.kubectl().field("deployment/shop", ".status.readyReplicas"))
                    .isEqualTo("" + hosts.size());
            assertThat(hosts).allMatch(host -> Visitor.answers(host, PORT));
        });
    }
}
