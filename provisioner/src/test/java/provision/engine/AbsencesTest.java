package provision.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import provision.diagnostic.Finding;
import provision.plan.Site;
import provision.plan.Up;
import provision.stages.Blueprints;
import provision.testing.Sites;

class AbsencesTest {
    private static final Sites RUNNING = Sites.of(3, 5).facts("node3", "served kube-apiserver");

    /** The commands that the findings of these dead hosts name. */
    private static List<String> offers(Sites sites, String... dead) {
        Site site = sites.build();
        Request request = new Request(
                site.cluster(),
                Blueprints.of(site.cluster()),
                List.of(),
                List.of(),
                List.of(),
                Request.Mode.APPLY,
                site.targets(),
                task -> true,
                false,
                Set.of(),
                4,
                Up.PROCEDURE,
                question -> true,
                new Typed("provision up", null));
        List<String> commands = new ArrayList<>();
        Absences absences = new Absences(
                request, event -> commands.add(((Event.Found) event).finding().then()));
        List<Finding> findings = Stream.of(dead)
                .map(host -> Finding.error("ssh-timeout", "timed out").on(host))
                .toList();
        absences.foresee(site, findings);
        findings.forEach(finding -> absences.accept(new Event.Found("preflight", finding)));
        return commands.stream().filter(Objects::nonNull).distinct().toList();
    }

    @Test
    void oneCommandLeavesOutEveryDeadHost() {
        assertThat(offers(RUNNING, "node1", "node5")).containsExactly("provision up --limit 'all,!node1,!node5'");
    }

    @Test
    void nothingIsOfferedWithoutAQuorum() {
        assertThat(offers(RUNNING, "node1", "node2", "node5")).isEmpty();
    }

    @Test
    void aNewClusterCanSpareOnlyWorkers() {
        assertThat(offers(Sites.of(3, 5), "node1")).isEmpty();
        assertThat(offers(Sites.of(3, 5), "node4")).containsExactly("provision up --limit 'all,!node4'");
    }

    @Test
    void theOperatorsOwnLimitAndStagesStay() {
        assertThat(new Typed("provision up --stage node", "kube_node[0:2]:&rack1").without(List.of("a")))
                .isEqualTo("provision up --stage node --limit 'kube_node[0:2],&rack1,!a'");
        assertThat(new Typed("provision retry", "a,b").without(List.of("a")))
                .isEqualTo("provision up --limit 'a,b,!a'");
    }
}
