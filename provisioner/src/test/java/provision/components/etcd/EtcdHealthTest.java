package provision.components.etcd;

import static org.assertj.core.api.Assertions.assertThat;
import static provision.testing.Recorded.answers;
import static provision.testing.Verdicts.error;
import static provision.testing.Verdicts.node1;

import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import provision.diagnostic.Finding;
import provision.kube.EtcdRoll;
import provision.plan.Expectation;
import provision.plan.Site;
import provision.testing.Recorded;
import provision.testing.Rolls;
import provision.testing.Sites;

class EtcdHealthTest {

    private static final Site SITE = Sites.of(3, 3).build();
    private static final String LED = "[{\"Status\": {\"leader\": 10276657743932975437}}]";
    private static final String LEADERLESS = "[{\"Status\": {\"errors\": [\"etcdserver: no leader\"]}}]";
    private static final String DOWN = "nothing accepts connections";

    private static Recorded members(String... states) {
        return answers().present("etcd-roll.sh", Rolls.of(states));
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
                .contains("provision defrag");
    }

    @Test
    void aSilentMemberDoesNotServe() {
        error(answers().unknown("status", DOWN).judgedBy(EtcdHealth.serving()), "service-unhealthy", DOWN);
    }

    @Test
    void theHostMustBeAVoterWhoeverElseIsYetToJoin() {
        Expectation expected = EtcdHealth.members(SITE, node1(SITE));

        assertThat(members("up", "up").judgedBy(expected)).isEmpty();
        error(members("learner", "up").judgedBy(expected), "etcd-members", "node1 (learner");
        error(members("none", "up").judgedBy(expected), "etcd-members", "wanted https://198.51.100.11:2380");
    }

    @Test
    void aListThatCannotBeReadAccusesNoMember() {
        Recorded silent = answers().unknown("etcd-roll.sh", "deadline exceeded");

        assertThat(error(silent.judgedBy(EtcdHealth.members(SITE, node1(SITE))), "etcd-members", "deadline exceeded")
                        .message())
                .contains("could not be listed");
    }

    @Test
    void theQuorumIsThatOfTheLiveMembersAndNotOfTheInventory() {
        Site pair = Sites.of(2, 2).build();

        error(
                members("up", "up", "down").judgedBy(EtcdHealth.quorumWithout(pair, node1(pair))),
                "etcd-quorum",
                "node3: " + DOWN);
        assertThat(members("up", "up", "up", "none").judgedBy(EtcdHealth.quorumWithout(pair, node1(pair))))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "up up up, ''",
        "down up up, ''",
        "up up, ''",
        "learner up, ''",
        "up down up up up, ''",
        "up down up, etcd-quorum",
        "up down down up up, etcd-quorum",
        "up, last-host",
        "up learner, last-host"
    })
    void theFirstMemberMayGoIfTheRestHoldAQuorum(String states, String refusal) {
        EtcdRoll roll = Rolls.parsed(states.split(" "));

        assertThat(EtcdHealth.removal(roll, roll.named("node1").orElseThrow())
                        .map(Finding::id)
                        .orElse(""))
                .isEqualTo(refusal);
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

    @Test
    void anAlarmThatWasThereBeforeDoesNotFailAMemberAndAnotherDoes() {
        Recorded full = answers()
                .present("status", "[{\"Status\": {\"leader\": 1, \"errors\": [\"memberID:1 alarm:NOSPACE \"]}}]");

        assertThat(full.judgedBy(EtcdHealth.servingDespite(Set.of("NOSPACE")))).isEmpty();
        error(full.judgedBy(EtcdHealth.servingDespite(Set.of("CORRUPT"))), "service-unhealthy", "NOSPACE");
    }

    @Test
    void aMemberThatDoesNotHearTheNewLeaderDoesNotCount() {
        String split = Rolls.of("up", "up", "up").replaceAll("(5431},\"leader\":)1", "$110276657743932975431");

        error(
                answers().present("etcd-roll.sh", split).judgedBy(EtcdHealth.quorumWithout(SITE, node1(SITE))),
                "etcd-quorum",
                "node3: it does not hear the leader, node2");
    }
}
