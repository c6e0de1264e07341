package provision.checks;

import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.cluster.Role;
import provision.diagnostic.Finding;
import provision.host.Observations;
import provision.host.Probe;
import provision.plan.Check;
import provision.plan.Machine;
import provision.plan.Site;

/** A check that asks the API once. Where the control plane was not reached or never set up, others say so. */
public record ApiQuestion(List<? extends Probe<?>> questions, BiFunction<Site, Observations, List<Finding>> verdict)
        implements Check {
    private static Stream<Machine> asked(Site site) {
        return site.members().stream()
                .filter(host -> host.is(Role.CONTROL_PLANE))
                .limit(1);
    }

    @Override
    public List<Round> rounds() {
        return List.of((site, seen) ->
                asked(site).collect(Collectors.toMap(Machine::name, host -> List.<Probe<?>>copyOf(questions))));
    }

    @Override
    public List<Finding> judgeTogether(Site site, Map<String, Observations> seen) {
        return asked(site)
                .flatMap(host -> verdict.apply(site, host.answers(seen)).stream())
                .toList();
    }
}
