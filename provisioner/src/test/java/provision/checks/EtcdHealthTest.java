package provision.checks;

import static org.assertj.core.api.Assertions.assertThat;
import static provision.checks.Verdicts.error;
import static provision.checks.Verdicts.node1;
import static provision.testing.Recorded.answers;

import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import provision.plan.Expectation;
import provision.plan.Site;
import provision.testing.Recorded;
import provision.testing.Sites;

class EtcdHealthTest {

    private static final Site SITE = Sites.of(3, 3).build();
    private static final String LED = "[{\"Status\": {\"leader\": 10276657743932975437}}]";
    private static final String LEADERLESS = "[{\"Status\": {\"errors\": [\"etcdserver: no leader\"]}}]";
    private static final String DOWN = "nothing accepts connections";

    private static Recorded members(int... hosts) {
        return answers()
                .present(
                        "member list",
                        IntStream.of(hosts)
                                .mapToObj(host -> "{\"peerURLs\": [\"https://198.51.100." + host + ":2380\"]}")
                                .collect(Collectors.joining(",", "{\"members\": [", "]}")));
    }

    @Test
    void aMemberWithALeaderServes() {
        assertThat(answers().present("status", LED).judgedBy(EtcdHealth.serving()))
                .isEmpty();
    }

    @Test
    void noLeaderAndAFullDatabaseEachHaveTheirOwnFix() {
        String full = "[{\"Status\": {\"leader\": 1, \"errors\": [\"memberID:1 alarm:NOSPACE \"]}}]";

        assertThat(error(
                                answers().present("status", LEADERLESS).judgedBy(EtcdHealth.serving()),
                                "service-unhealthy",
                                "no leader")
                        .fix())
                .contains("TCP 2380");
        assertThat(error(
                                answers().present("status", full).judgedBy(EtcdHealth.serving()),
                                "service-unhealthy",
                                "NOSPACE")
                        .fix())
                .contains("alarm disarm");
    }

    @Test
    void aSilentMemberDoesNotServe() {
        error(answers().unknown("status", DOWN).judgedBy(EtcdHealth.serving()), "service-unhealthy", DOWN);
    }

    @Test
    void theMembersMustBeExactlyTheInventorys() {
        Expectation expected = EtcdHealth.members(SITE);

        assertThat(members(13, 11, 12).judgedBy(expected)).isEmpty();
        assertThat(error(members(11, 12, 13, 14).judgedBy(expected), "etcd-members", "198.51.100.14")
                        .fix())
                .contains("member remove");
        assertThat(error(members(11, 12).judgedBy(expected), "etcd-members", "198.51.100.13")
                        .fix())
                .doesNotContain("member remove");
    }

    @Test
    void aListThatCannotBeReadAccusesNoMember() {
        assertThat(error(
                                answers()
                                        .unknown("member list", "deadline exceeded")
                                        .judgedBy(EtcdHealth.members(SITE)),
                                "etcd-members",
                                "deadline exceeded")
                        .message())
                .contains("could not be listed");
    }

    @Test
    void aRestartNeedsAQuorumOfTheOthers() {
        Expectation gate = EtcdHealth.quorumWithout(SITE, node1(SITE));

        assertThat(answers().present("status", LED).judgedBy(gate)).isEmpty();
        error(
                answers().unknown("100.13", DOWN).present("status", LED).judgedBy(gate),
                "etcd-quorum",
                "2 of 3",
                "node3: " + DOWN);
    }

    @Test
    void aMemberThatIsCertainlyDownMayRestartButASlowOneMayNot() {
        Expectation gate = EtcdHealth.quorumWithout(SITE, node1(SITE));

        assertThat(answers().unknown("status", DOWN).judgedBy(gate)).isEmpty();
        error(answers().unknown("status", "deadline exceeded").judgedBy(gate), "etcd-quorum", "deadline exceeded");
    }

    @Test
    void twoMembersHaveNoQuorumToProtect() {
        Site pair = Sites.of(2, 2).build();

        assertThat(answers()
                        .unknown("100.12", DOWN)
                        .present("status", LED)
                        .judgedBy(EtcdHealth.quorumWithout(pair, node1(pair))))
                .isEmpty();
    }
}
