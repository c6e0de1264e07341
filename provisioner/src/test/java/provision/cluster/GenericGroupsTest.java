package provision.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import provision.diagnostic.Finding;
import provision.inventory.Inventory;

class GenericGroupsTest {
    private static ClusterReading read(Path file) {
        return ClusterReader.read(Inventory.read(List.of(file), List.of()), Defaults.NONE);
    }

    @Test
    void otherServicesHostsGetNoRoleAndTheRolesTakenAreShown() {
        ClusterReading reading = read(Path.of("src/test/resources/inventories/shared-with-other-services.ini"));

        assertThat(reading.cluster().nodes()).extracting(Node::name).containsExactly("cp1", "w1");
        assertThat(reading.findings())
                .singleElement()
                .extracting(Finding::evidence)
                .asString()
                .contains(
                        "kube_control_plane: cp1\n",
                        "etcd: cp1\n",
                        "kube_node: w1\n",
                        "master gives no role",
                        "queue1, queue2");
    }

    @Test
    void aTypoInOurGroupDoesNotHandItsRoleToAnotherService(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(
                folder.resolve("hosts.ini"), "[kube_control_plan]\na\n[kube_node]\nb\n[master]\ndb\n");

        assertThat(read(file).findings())
                .filteredOn(Finding::blocks)
                .extracting(Finding::id)
                .containsExactly("group-misspelt");
    }

    @ParameterizedTest
    @CsvSource({
        "[kube-master];a;[masters];db;[kube-node];b;[nodes];c, a, b",
        "[kube_control_plane];[master];a;[kube_node];[workers];b, a, b",
        "[kube_control_plane];a;[minions];b, a, b",
        "[masters];a;[master];db;[kube_control_plane:children];masters;[node];b, a, b"
    })
    void eachRoleIsDecidedByItself(String lines, String controlPlane, String worker, @TempDir Path folder)
            throws IOException {
        Cluster cluster = read(Files.writeString(folder.resolve("hosts.ini"), lines.replace(';', '\n')))
                .cluster();

        assertThat(cluster.with(Role.CONTROL_PLANE)).extracting(Node::name).containsExactly(controlPlane);
        assertThat(cluster.with(Role.WORKER)).extracting(Node::name).containsExactly(worker);
    }
}
