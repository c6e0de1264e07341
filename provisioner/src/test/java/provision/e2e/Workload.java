package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;

/** What a user's application would meet in a cluster. */
final class Workload {
    static final String DENY_ALL =
            "{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: deny}, spec: {podSelector: {}}}";

    private Workload() {}

    static void apply(LabInventory inventory, String yaml) {
        inventory.kubectl().run("apply", "--filename=" + inventory.write("by-hand.yaml", yaml));
    }

    /** Of three pods on two nodes, a policy lets one reach "web" and stops the other. */
    static void meetsPolicies(LabInventory inventory) {
        Kubectl kubectl = inventory.kubectl();
        kubectl.serve("web", "node1");
        kubectl.serve("friend", "node2");
        kubectl.serve("stranger", "node2");
        kubectl.awaitPage("stranger", "web");
        apply(inventory, """
    apiVersion: networking.k8s.io/v1
    kind: NetworkPolicy
    metadata: {name: friends}
    spec:
      podSelector: {matchLabels: {run: web}}
      ingress: [{from: [{podSelector: {matchLabels: {run: friend}}}]}]
    """);
        Await.until(
                "the stranger is stopped",
                () -> assertThat(
                                kubectl.attempt("exec", "stranger", "--", "timeout", "3", "wget", "-qO-", "http://web/")
                                        .exit())
                        .isNotZero());
        kubectl.awaitPage("friend", "web");
    }

    /** What an address answers to this machine, which is outside the cluster. */
    static String page(String address, String hostName) {
        try (Socket socket = new Socket()) {
            socket.connect(new InetSocketAddress(address, 80), 2000);
            socket.setSoTimeout(3000);
            socket.getOutputStream()
                    .write(("GET / HTTP/1.0\r\nHost: " + hostName + "\r\n\r\n").getBytes(StandardCharsets.UTF_8));
            return new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            return e.toString();
        }
    }
}
