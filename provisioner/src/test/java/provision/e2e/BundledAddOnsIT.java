package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** Add-ons from a bundle, on hosts with a firewall and with the admission plugins of Kubespray's hardening guide. */
@Tag("slow")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class BundledAddOnsIT {
    private static Lab lab;
    private static LabInventory inventory;
    private static Kubectl kubectl;
    private static Path artifacts;

    @BeforeAll
    static void describe() {
        artifacts = Lab.artifactsWith("helm,metrics-server,local-path-provisioner,metallb,gateway-api,traefik");
        lab = Lab.start(2);
        lab.hosts().forEach(host -> {
            LabPackages.install(host, "ufw");
            host.run("ufw allow 22/tcp; ufw --force enable");
        });
        inventory = lab.inventory()
                .set("artifacts_dir", artifacts.toString())
                .set("manage_firewall", true)
                .set("kube_apiserver_enable_admission_plugins", List.of("AlwaysPullImages", "NodeRestriction"))
                .set("kube_pod_security_use_default", true)
                .set("metrics_server_enabled", true)
                .set("local_path_provisioner_enabled", true)
                .set("metallb_enabled", true);
        kubectl = inventory.kubectl();
        pool(lab.spareAddress(200) + "-" + lab.spareAddress(205));
        chart(1);
    }

    private static void pool(String range) {
        inventory.set("metallb_config", Map.of("address_pools", Map.of("main", Map.of("ip_range", List.of(range)))));
    }

    /** Upstream's chart of Traefik, as a chart of the user's. */
    private static void chart(int replicas) {
        inventory.set(
                "charts",
                List.of(Map.of(
                        "name",
                        "edge",
                        "path",
                        artifacts.resolve("add-ons/traefik.tgz").toString(),
                        "namespace",
                        "edge",
                        "values",
                        Map.of("deployment", Map.of("replicas", replicas)))));
    }

    @AfterAll
    static void stop() {
        lab.close();
    }

    @Test
    @Order(1)
    void aBundleInstallsThemAll() {
        String bundle = inventory.file().resolveSibling("cluster.bundle").toString();
        inventory.environment(
                "XDG_CACHE_HOME", inventory.file().resolveSibling("cache").toString());
        inventory.provision("bundle", bundle, "--arch", "amd64").succeeded();
        inventory.set("artifacts_dir", bundle).provision("up").succeeded();

        assertThat(kubectl.run("top", "nodes", "--no-headers").lines())
                .hasSize(2)
                .allMatch(line -> line.matches("node\\d +\\d+m .*"));
        String address = kubectl.run(
                "get",
                "service/edge-traefik",
                "--namespace=edge",
                "-o",
                "jsonpath={.status.loadBalancer.ingress[0].ip}");
        Await.until(
                "the LoadBalancer answers from outside",
                () -> assertThat(Workload.page(address, "any.test")).contains("404 page not found"));
        assertThat(inventory.provision("up").succeeded().stagesThatWere("changed"))
                .isEmpty();
        inventory.provision("status").succeeded();
    }

    @Test
    @Order(2)
    void upgradeChangesAChartAndAPoolWithANodeIsRefused() {
        chart(2);
        Run upgrade = inventory.provision("upgrade", "--yes").succeeded();
        assertThat(upgrade.findings("upgrade-plan"))
                .singleElement()
                .satisfies(plan -> assertThat(plan.evidence()).contains("the chart edge"));
        assertThat(upgrade.findings("port-untested")).isEmpty();
        assertThat(kubectl.run(
                        "get", "deployment/edge-traefik", "--namespace=edge", "-o", "jsonpath={.status.readyReplicas}"))
                .isEqualTo("2");

        pool(lab.spareAddress(8) + "/29");
        inventory.provision("up").exited(3).found("address-pool", null, "the host node1");
        pool(lab.spareAddress(200) + "-" + lab.spareAddress(205));
    }

    @Test
    @Order(3)
    void aNodeWithAddOnsDrainsAndTheChartIsRemoved() {
        inventory.unset("charts").provision("up").succeeded().found("objects-kept", null, "ingressroutes.traefik.io");
        assertThat(kubectl.run("get", "deployments,services", "--namespace=edge", "-o", "name"))
                .isEmpty();
        inventory.provision("remove-node", "node2", "--yes").succeeded();
    }
}
