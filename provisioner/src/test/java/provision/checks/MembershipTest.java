package provision.checks;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import provision.diagnostic.Finding;
import provision.host.Observations;
import provision.plan.Check;
import provision.plan.Site;
import provision.plan.Up;
import provision.testing.Recorded;
import provision.testing.Rolls;
import provision.testing.Sites;

class MembershipTest {
    private static final String CENTRAL = "served etcd\nserved kube-apiserver\nserved kubelet";
    private static final String SECOND = "198.51.100.12";

    /** The inventory has node1 alone, of a cluster that had three control-plane hosts. */
    private static final Site OLDER =
            Sites.of(1, 1).after(Sites.of(3, 3)).facts("node1", CENTRAL).build();

    private static List<Finding> judge(Site site, boolean status, Function<String, Recorded> answers) {
        Check check = new Membership(Up.PROCEDURE, status);
        Map<String, Observations> seen = new HashMap<>();
        for (Check.Round round : check.rounds()) {
            round.probes(site, Map.copyOf(seen))
                    .forEach((name, probes) ->
                            seen.merge(name, answers.apply(name).to(probes), Observations::and));
        }
        return check.judgeTogether(site, seen);
    }

    private static String verdicts(List<Finding> findings) {
        return findings.stream()
                .map(finding -> finding.severity() + " " + finding.id() + " " + finding.host())
                .collect(Collectors.joining("; "));
    }

    private static Recorded cluster(String members, String... nodes) {
        Recorded answers = Recorded.answers().present("/api/v1/nodes", "{\"items\":[" + String.join(",", nodes) + "]}");
        return members.isEmpty() ? answers : answers.present("etcd-roll.sh", Rolls.of(members.split(" ")));
    }

    private static String node(String name, String address, String ready, String more) {
        return """
                {"metadata": {"name": "%s", "annotations": {"provision/cordoned-by": "remove-node"}}, "spec": {%s}, "status": {
                  "addresses": [{"type": "InternalIP", "address": "%s"}], "conditions": [{"type": "Ready", "status": "%s"}]}}""".formatted(name, more, address, ready);
    }

    @ParameterizedTest
    @CsvSource({
        "up up, answers etcd, ERROR host-departed node2",
        "up down, silent etcd, WARNING host-departed node2",
        "up down, answers kube-apiserver, ERROR host-departed node2",
        // With no quorum, the hosts' records say where to ask.
        "'', answers etcd, ERROR host-departed node2",
        "'', open etcd, ERROR host-departed node2",
        "'', silent etcd, ''",
        // A host that has been removed stays in the records until the next run.
        "up, silent etcd, ''"
    })
    void anUnlistedMemberStopsTheRunIfItAnswers(String members, String answer, String expected) {
        assertThat(verdicts(
                        judge(OLDER, false, host -> cluster(members).present("who-answers.sh", answer + " " + SECOND))))
                .isEqualTo(expected);
    }

    @Test
    void aDeadMemberIsUnhealthyAndOneThatNeverStartedGoesByItsAddress() {
        assertThat(judge(OLDER, true, host -> cluster("up unstarted")))
                .singleElement()
                .returns(true, Finding::blocks)
                .returns("provision remove-node " + SECOND, Finding::then);
    }

    @ParameterizedTest
    @CsvSource({"True, w, ERROR", "False, w, ERROR", "True, '', WARNING", "Unknown, w, WARNING"})
    void aWorkerIsAliveIfItsKubeletAnswersWhateverItsNodeSays(String ready, String answering, String severity) {
        assertThat(verdicts(judge(
                        OLDER,
                        false,
                        host -> cluster("up", node("w", "198.51.100.40", ready, ""))
                                .present("kubelets-answer.sh", answering))))
                .isEqualTo(severity + " host-departed w");
    }

    @ParameterizedTest
    @CsvSource({"node2, ERROR host-departed node2", "'', ''"})
    void aFreshHostMayTakeOnlyADeadOnesName(String answering, String expected) {
        Site site = Sites.of(1, 2).after(Sites.of(1, 1)).facts("node1", CENTRAL).build();

        assertThat(verdicts(judge(
                        site,
                        false,
                        host -> cluster("up", node("node2", "198.51.100.40", "True", ""))
                                .present("kubelets-answer.sh", answering))))
                .isEqualTo(expected);
    }

    @Test
    void aControlPlaneHostThatARestoreTookForDeadIsStillAsked() {
        Site restored =
                Sites.of(1, 1).after(Sites.of(1, 1)).facts("node1", CENTRAL).build();
        String stale = """
        {"metadata": {"name": "node2", "labels": {"node-role.kubernetes.io/control-plane": ""},
         "annotations": {"provision/last-address": "%s"}}}""".formatted(SECOND);

        assertThat(verdicts(judge(
                        restored,
                        true,
                        host -> cluster("up", stale).present("who-answers.sh", "answers kube-apiserver " + SECOND))))
                .isEqualTo("ERROR host-departed node2");
    }

    @Test
    void aHostThatLostItsRoleStopsTheRunEvenWithItsDaemonsStopped() {
        Site site = Sites.of(1, 2)
                .after(Sites.of(2, 2))
                .facts("node1", CENTRAL)
                .facts("node2", CENTRAL)
                .build();

        List<Finding> findings = judge(site, false, host -> cluster("up"));

        assertThat(verdicts(findings)).isEqualTo("ERROR role-lost node2");
        assertThat(findings.get(0).fix()).contains("etcd and kube_control_plane", "remove-node node2");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "\"unschedulable\": true | true | ERROR removal-unfinished node1",
                "\"unschedulable\": true | false | WARNING removal-unfinished node1",
                "'' | true | ''"
            })
    void aRemovalIsUnfinishedWhileItsCordonStands(String spec, boolean status, String expected) {
        assertThat(verdicts(judge(OLDER, status, host -> cluster("up", node("node1", "198.51.100.11", "True", spec)))))
                .isEqualTo(expected);
    }

    /** Each host's state is the id in its log, and whether it has a leader. */
    @ParameterizedTest
    @CsvSource({
        "8101 8101 8101, ''",
        "8101 8101 ff7f, ERROR etcd-member-foreign node3",
        "8101 8101 ff7f+, ERROR etcd-member-foreign node1; ERROR etcd-member-foreign node2",
        "8101+ 8101+ ff7f+, ERROR etcd-member-foreign null"
    })
    void aSplitIsNamedAndNobodyIsToldToWipe(String states, String expected) {
        Site site = Sites.of(3, 3)
                .after(Sites.of(3, 3))
                .facts("node1", CENTRAL)
                .facts("node2", CENTRAL)
                .facts("node3", CENTRAL)
                .build();

        List<Finding> findings = judge(site, false, host -> {
            String state = states.split(" ", -1)[host.charAt(4) - '1'];
            Recorded answers = cluster("")
                    .present(
                            "etcd-data.sh",
                            "log 040000000000008408041000000000002000000000000000080110bfae1e1a0608cd0110"
                                    + state.substring(0, 4) + "0e00");
            return state.endsWith("+")
                    ? answers.present(
                            "etcdctl.sh",
                            "[{\"Status\":{\"leader\":1,\"header\":{\"cluster_id\":"
                                    + (state.startsWith("81") ? 0x81 : 0x3fff) + "}}}]")
                    : answers;
        });

        assertThat(verdicts(findings)).isEqualTo(expected);
        assertThat(findings).allSatisfy(finding -> {
            assertThat(finding.evidence()).contains("3fff: node3", "81: node1, node2");
            assertThat(finding.fix()).doesNotContain("wipe", "remove-node", "reset", "delete");
        });
    }
}
