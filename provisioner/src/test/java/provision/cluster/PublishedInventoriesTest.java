package provision.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import provision.inventory.Inventory;

/** The clusters that small rewrites of commonly published inventories mean. */
class PublishedInventoriesTest {
    @Test
    void kubespraysYaml() {
        Cluster cluster = read("kubespray.yaml").cluster();

        assertThat(names(cluster, Role.CONTROL_PLANE)).containsExactly("alpha");
        assertThat(names(cluster, Role.WORKER)).containsExactly("alpha", "beta", "gamma");
        assertThat(cluster.versions()).containsValue("1.30");
        assertThat(cluster.nodes().get(0).accessIp()).isNull();
    }

    @Test
    void vagrantsForwardedPorts() {
        Cluster cluster = read("vagrant.ini").cluster();

        assertThat(cluster.nodes())
                .extracting(node -> node.ssh().address() + ":" + node.ssh().port() + " " + node.ip())
                .containsExactly(
                        "127.0.0.1:2222 203.0.113.101", "127.0.0.1:2200 203.0.113.102", "127.0.0.1:2201 203.0.113.103");
    }

    @Test
    void addressesAsNames() {
        Cluster cluster = read("master-node.ini").cluster();

        assertThat(names(cluster, Role.ETCD)).containsExactly("198.51.100.20");
        assertThat(names(cluster, Role.WORKER)).containsExactly("198.51.100.21", "198.51.100.22");
    }

    @Test
    void aGroupListedAsAHostGetsItsLineAndAnIniFix() {
        assertThat(read("group-as-host.ini").findings()).singleElement().satisfies(finding -> {
            assertThat(finding.id()).isEqualTo("group-as-host");
            assertThat(finding.from().line()).isEqualTo(8);
            assertThat(finding.fix()).contains("[etcd:children]");
        });
    }

    private static List<String> names(Cluster cluster, Role role) {
        return cluster.nodes().stream()
                .filter(node -> node.is(role))
                .map(Node::name)
                .toList();
    }

    private static ClusterReading read(String name) {
        return ClusterReader.read(
                Inventory.read(List.of(Path.of("src/test/resources/inventories", name)), List.of()),
                new Defaults(null, null, null, null));
    }
}
