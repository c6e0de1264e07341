package provision.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import provision.diagnostic.Finding;
import provision.inventory.Inventory;
import provision.ssh.SshTarget;

class BuildReaderTest {
    @Test
    void theFirstBuildHostBuildsAndIsNoMember(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("hosts.yaml"), """
                all:
                  vars:
                    artifacts: {kubelet: {build: {dir: source, version: 1.34.3}}}
                  children:
                    kube_control_plane: {hosts: {node1: }}
                    kube_node: {hosts: {node1: }}
                    build: {hosts: {forge1: , forge2: }}
                """);

        ClusterReading reading =
                ClusterReader.read(Inventory.read(List.of(file), List.of()), new Defaults(null, null, null, null));

        Cluster cluster = Objects.requireNonNull(reading.cluster());
        assertThat(cluster.nodes()).extracting(Node::name).containsExactly("node1");
        assertThat(cluster.builds().host()).extracting(SshTarget::name).isEqualTo("forge1");
        assertThat(cluster.builds().recipes().values())
                .extracting(Recipe::version)
                .containsExactly("v1.34.3");
        assertThat(reading.findings()).extracting(Finding::id).containsExactly("build-hosts");
    }
}
