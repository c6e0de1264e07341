package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** A one-host cluster whose runs are killed after each kind of change, beside one that is built in peace. */
@Tag("slow")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class KilledRunsIT {
    private static final Pattern CHANGE =
            Pattern.compile("\"event\":\"change\",\"stage\":\"([^\"]+)\".*?\"description\":\"(\\w+)");

    private static Lab lab;
    private static LabHost host;
    private static LabInventory inventory;
    private static int maxPods = 50;

    @BeforeAll
    static void startHosts() {
        lab = Lab.start(2);
        host = lab.host("node1");
        inventory = lab.inventory().group("kube_node", "node1");
    }

    @AfterAll
    static void removeHosts() {
        lab.close();
    }

    /** The stage and the verb, as in "etcd start". */
    private static Optional<String> kind(String line) {
        Matcher change = CHANGE.matcher(line);
        return change.find() ? Optional.of(change.group(1) + " " + change.group(2)) : Optional.empty();
    }

    @Test
    @Order(1)
    void killedAfterEachKindOfChangeItBuildsTheSameCluster() {
        LabHost other = lab.host("node2");
        lab.inventory()
                .group("kube_control_plane", "node2")
                .group("kube_node", "node2")
                .provision("up")
                .succeeded();
        List<String> undisturbed = Converged.shape(other);
        other.container().stop();

        Set<String> kinds = new LinkedHashSet<>();
        while (true) {
            try (Running run = inventory.start("up")) {
                if (run.next(line -> kind(line).map(kinds::add).orElse(false)).isEmpty()) {
                    run.finish().succeeded();
                    break;
                }
            }
            if (kinds.size() % 2 == 0) {
                Converged.loseStateFolder(inventory);
            }
        }

        assertThat(kinds)
                .extracting(kind -> kind.split(" ", 2)[0])
                .contains("prepare", "binaries", "certs", "etcd", "control-plane", "runtime", "node");
        assertThat(Converged.shape(host)).containsExactlyElementsOf(undisturbed);
        Converged.assertSettled(inventory, List.of(host));
    }

    @Test
    @Order(2)
    void aKillBetweenAFileAndItsRestartLosesNoRestart() {
        inventory.provision("up").succeeded();
        // The kubelet's flags stay the same, so only the missing stamp can show that it runs with the old file.
        Await.until("the kill falls between the two", () -> {
            String before = host.serviceStarts().get("kubelet");
            inventory.set("kubelet_config", Map.of("maxPods", ++maxPods));
            try (Running run = inventory.start("up", "--stage", "node")) {
                run.await("\"change\"", "maxPods: " + maxPods);
            }
            host.run("while ls /run/provision.change.*; do sleep 0.1; done");
            assertThat(host.serviceStarts()).containsEntry("kubelet", before);
        });
        Converged.loseStateFolder(inventory);

        assertThat(inventory.provision("up").succeeded().stagesThatWere("changed"))
                .containsExactly("node1:node");
        Await.until(
                "the kubelet reports its new limit",
                () -> assertThat(inventory
                                .kubectl()
                                .run("get", "node", "node1", "--output=jsonpath={.status.capacity.pods}"))
                        .isEqualTo(Integer.toString(maxPods)));
    }

    @Test
    @Order(3)
    void ctrlCDuringARestartLeavesTheApiserverServing() {
        inventory.set("kube_apiserver_extra_args", List.of("--audit-log-maxage=7"));
        try (Running run = inventory.start("up", "--stage", "control-plane")) {
            run.await("\"change\"", "restart kube-apiserver").signal("INT");
            assertThat(run.finish().exited(130).alarms()).isEmpty();
        }

        assertThat(inventory.kubectl().run("get", "--raw=/readyz")).isEqualTo("ok");
        assertThat(host.argumentsOf("kube-apiserver")).contains("--audit-log-maxage=7");
        assertThat(host.run("ls /var/lib/provision/stamps")).contains("kube-apiserver");
    }
}
