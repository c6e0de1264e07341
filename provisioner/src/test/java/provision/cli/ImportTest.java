package provision.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import provision.cluster.ClusterReader;
import provision.cluster.ClusterReading;
import provision.cluster.Defaults;
import provision.cluster.Role;
import provision.inventory.Inventory;

class ImportTest {
    @TempDir
    Path folder;

    @Test
    void theStarterReadsWithoutAFinding() throws IOException {
        ClusterReading reading = read(Invocation.of("init"));

        assertThat(reading.findings()).isEmpty();
        assertThat(reading.cluster().nodes()).hasSize(3);
    }

    @Test
    void ubuntuRolesGoByPositionAndAMistakeIsKeptForPreflight() throws IOException {
        Invocation run = convert("""
                export nodes=${nodes:-"root@host-a root@host-b "}  # it's two\r
                role=${role:-"ai i"}
                export roles=($role)
                export SERVICE_CLUSTER_IP_RANGE=${SERVICE_CLUSTER_IP_RANGE:-172.25.3.0/24}
                : ${FLANNEL_NET:=172.16.0.0/16}
                DNS_SERVER_IP=${DNS_SERVER_IP:-"192.0.2.10"}; KUBE_PASSWORD='hunter2'
                """);
        ClusterReading reading = read(run);

        assertThat(hosts(reading)).containsExactly("root@host-a [CONTROL_PLANE, ETCD, WORKER]", "root@host-b [WORKER]");
        assertThat(run.out()).contains("kube_pods_subnet: 172.16.0.0/16").doesNotContain("hunter2");
        assertThat(run.err()).isEqualTo("Not carried over: line 6: KUBE_PASSWORD has no counterpart");
        assertThat(reading.findings()).extracting(f -> f.from().variable()).containsExactly("cluster_dns");
    }

    @Test
    void centosIsReadAndNoPartOfItRuns() throws IOException {
        Path marker = folder.resolve("ran");
        Invocation run = convert("""
                source "$(dirname "${BASH_SOURCE}")/common.sh"
                export MASTER=${MASTER:-"centos@192.0.2.11"}
                export MASTER_IP=${MASTER#*@}
                export MASTERS="${MASTERS:-$MASTER}"
                function other() {
                  for part in $1; do NODES="wrong"; done
                  cat <<EOF
                NODES=it's
                EOF
                }
                export NODES=${NODES:-"admin@192.0.2.12 \\
                  admin@192.0.2.13"}
                export ETCD_SERVERS="http://$MASTER_IP:2379"
                DNS_DOMAIN=$(touch %s)
                if [[ "${BIG:-}" == true ]]; then
                  NODES="wrong"
                fi
                """.formatted(marker));

        assertThat(hosts(read(run)))
                .containsExactly(
                        "centos@192.0.2.11 [CONTROL_PLANE, ETCD]",
                        "admin@192.0.2.12 [WORKER]",
                        "admin@192.0.2.13 [WORKER]");
        assertThat(run.err())
                .contains(
                        "line 14: DNS_DOMAIN is known only by running",
                        "line 1: reads another",
                        "NODES is set here only if");
        assertThat(marker).doesNotExist();
    }

    @Test
    void vagrantNumbersItsNodes() throws IOException {
        assertThat(hosts(read(convert("""
                NUM_NODES=${NUM_NODES-"2"}
                export MASTER_IP=${MASTER_IP-"192.0.2.2"}
                export NODE_IP_BASE=${NODE_IP_BASE-"192.0.2."}
                for ((i=0; i < NUM_NODES; i++)) do
                  NODE_IPS[$i]="${NODE_IP_BASE}$((i+3))"
                done
                MASTER_USER="${MASTER_USER:-vagrant}"
                """))))
                .containsExactly(
                        "vagrant@192.0.2.2 [CONTROL_PLANE, ETCD]",
                        "vagrant@192.0.2.3 [WORKER]",
                        "vagrant@192.0.2.4 [WORKER]");
    }

    @Test
    void aCloudProviderGivesItsRangesAndSaysThatHostsAreLacking() throws IOException {
        Invocation run = convert("ZONE=${KUBE_GCE_ZONE:-b}\nCLUSTER_IP_RANGE=\"${CLUSTER_IP_RANGE:-10.244.0.0/14}\"");

        assertThat(run.out()).contains("kube_pods_subnet: 10.244.0.0/14");
        assertThat(run.err()).contains("the file does not list them all", "ZONE");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            nodes="a b"; roles=(ai)    | the roles do not match
            nodes="a,b"; roles=ai      | not written as user@address
            nodes=$(cat list)          | known only by running
            nodes="a b                 | the closing " is missing
            all: {hosts: {a: }}        | not a config-default.sh
            """)
    void refuses(String script, String words) throws IOException {
        Invocation run = convert(script);

        assertThat(run.exit()).isEqualTo(2);
        assertThat(run.all()).contains("error[import-unreadable]", words);
    }

    private Invocation convert(String script) throws IOException {
        return Invocation.of("import", Files.writeString(folder.resolve("config-default.sh"), script));
    }

    private ClusterReading read(Invocation run) throws IOException {
        assertThat(run.exit()).as(run.all()).isZero();
        Path file = Files.writeString(folder.resolve("hosts.yaml"), run.out());
        return ClusterReader.read(Inventory.read(List.of(file), List.of()), Defaults.NONE);
    }

    private static List<String> hosts(ClusterReading reading) {
        return reading.cluster().nodes().stream()
                .map(node -> node.ssh().user() + "@" + node.name() + " "
                        + node.roles().stream().map(Role::name).sorted().toList())
                .toList();
    }
}
