package provision.stages;

import java.util.List;
import provision.components.Firewall;
import provision.components.Traffic;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.plan.Change;
import provision.plan.Resource;

/** The cluster's traffic, let through whichever of firewalld and ufw is on. Rules are only ever added. */
record OpenFirewall(Traffic traffic) implements Resource {
    @Override
    public String name() {
        return "the firewall";
    }

    @Override
    public List<Probe<?>> probes() {
        return List.of(Firewall.probe());
    }

    @Override
    public List<Change> compare(Observations seen) {
        return seen.known(Firewall.probe(), name()).orElse(List.of()).stream()
                .flatMap(firewall -> firewall.gaps(traffic).stream()
                        .filter(gap -> gap.effect() != Firewall.Effect.DENIED)
                        .map(gap -> Change.of(
                                "allow " + gap.what() + " in " + firewall.name(),
                                Script.of("open-firewall", gap.rule()))))
                .toList();
    }
}
