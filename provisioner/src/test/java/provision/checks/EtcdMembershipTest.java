package provision.checks;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import provision.diagnostic.Finding;
import provision.host.Observations;
import provision.plan.Check;
import provision.plan.Site;
import provision.testing.Recorded;
import provision.testing.Rolls;
import provision.testing.Sites;

class EtcdMembershipTest {
    /**
     * @param hosts for each host of the etcd group: data, wiped (it has served) or fresh
     * @param members as {@link Rolls#of} takes them; empty if there is no quorum
     */
    private static List<Finding> judge(Check check, String hosts, String members) {
        String[] states = hosts.split(" ");
        Sites sites = Sites.of(states.length, states.length);
        Map<String, Recorded> answers = new HashMap<>();
        for (int i = 0; i < states.length; i++) {
            String name = "node" + (i + 1);
            if (!states[i].equals("fresh")) {
                sites.facts(name, "served etcd\nserved kube-apiserver");
            }
            Recorded host = members.isEmpty()
                    ? Recorded.answers()
                    : Recorded.answers().present("etcd-roll.sh", Rolls.of(members.split(" ")));
            answers.put(
                    name,
                    states[i].equals("data") ? host.present("etcd-founders.sh", "") : host.absent("etcd-founders.sh"));
        }
        Site site = sites.build();
        Map<String, Observations> seen = new HashMap<>();
        check.rounds()
                .get(0)
                .probes(site, Map.of())
                .forEach((name, probes) -> seen.put(name, answers.get(name).to(probes)));
        return check.judgeTogether(site, seen);
    }

    @ParameterizedTest
    @CsvSource({
        "fresh fresh fresh, '', ''",
        "fresh data fresh, none up, ''",
        "data fresh fresh, up learner, ''",
        "data data fresh, up up unstarted, ''",
        "data fresh fresh, '', ''",
        "data data data fresh, up up down, ''",
        "data data wiped, up up, ''",
        "wiped, '', node1:etcd-data-lost",
        "data data wiped, up up down, node3:etcd-data-lost",
        "data data fresh, up up down, node3:etcd-data-lost",
        "data data data, up up, node3:etcd-member-removed",
        "data data fresh, up up none down, node3:etcd-join",
        "data fresh, up none learner, node2:etcd-join"
    })
    void theLiveListDecides(String hosts, String members, String expected) {
        assertThat(judge(new EtcdMembership(), hosts, members).stream()
                        .map(finding -> finding.host() + ":" + finding.id())
                        .collect(Collectors.joining(" ")))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"true, false, etcd-quorum", "false, true, etcd-quorum", "false, false, ''"})
    void aLoneSurvivorIsToBeSavedUnlessTheOthersMayBeYetToJoin(boolean running, boolean verified, String expected) {
        Site site = Sites.of(3, 3)
                .after(Sites.of(3, 3))
                .facts("node1", "served etcd" + (verified ? "\nverified yes" : ""))
                .build();
        Recorded survivor = Recorded.answers().present("etcd-founders.sh", "");
        if (running) {
            survivor.present("etcdctl.sh", "[{\"Status\":{}}]");
        }
        Map<String, Observations> seen = new HashMap<>();
        new EtcdMembership()
                .rounds()
                .get(0)
                .probes(site, Map.of())
                .forEach((name, probes) -> seen.put(
                        name,
                        (name.equals("node1") ? survivor : Recorded.answers().absent("etcd-founders.sh")).to(probes)));

        List<Finding> findings = new EtcdMembership().judgeTogether(site, seen);

        assertThat(findings.stream().map(Finding::id).collect(Collectors.joining()))
                .isEqualTo(expected);
        assertThat(findings)
                .allSatisfy(finding ->
                        assertThat(finding.fix()).containsSubsequence("provision backup", "provision restore"));
    }
}
