package provision.checks;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import provision.components.Firewall;
import provision.components.FirewallRules;
import provision.diagnostic.Finding;
import provision.diagnostic.Observation;
import provision.host.Observations;
import provision.host.Probe;
import provision.plan.Check;
import provision.plan.Machine;
import provision.plan.Site;

/** firewalld and ufw let the cluster's traffic in, or {@code prepare} will make them. This reads rules and sends nothing. */
final class HostFirewall implements Check {
    private static final String ID = "firewall-closed";

    @Override
    public List<Probe<?>> probes(Site site, Machine host) {
        return List.of(Firewall.probe());
    }

    @Override
    public List<Finding> judge(Site site, Machine host, Observations seen) {
        Observation<List<Firewall>> active = seen.get(Firewall.probe());
        if (active.isUnknown()) {
            return List.of(HostReading.unknown(ID, "the rules of the host's firewall", active.reason()));
        }
        return active.known("the firewall").orElse(List.of()).stream()
                .flatMap(firewall -> judge(host, firewall, FirewallRules.into(site, host)).stream())
                .toList();
    }

    private static List<Finding> judge(Machine host, Firewall firewall, FirewallRules traffic) {
        Map<Boolean, List<Firewall.Gap>> denied = firewall.gaps(traffic).stream()
                .collect(Collectors.partitioningBy(gap -> gap.effect() == Firewall.Effect.DENIED));
        List<Firewall.Gap> refused = denied.getOrDefault(true, List.of());
        List<Firewall.Gap> gaps = denied.getOrDefault(false, List.of());
        List<Finding> findings = new ArrayList<>();
        if (!refused.isEmpty()) {
            findings.add(
                    Finding.of(
                                    ID,
                                    HostReading.unlessServing(host),
                                    "a rule in " + firewall.name() + " denies a port that the cluster needs")
                            .seen(list(refused))
                            .fix(
                                    "delete that rule (ufw status numbered, then ufw delete N), or allow the other hosts before it; manage_firewall overrules no rule of yours"));
        }
        if (gaps.isEmpty() || host.node().mending().manageFirewall()) {
            return findings;
        }
        Set<Firewall.Effect> effects = gaps.stream().map(Firewall.Gap::effect).collect(Collectors.toSet());
        Finding finding = effects.contains(Firewall.Effect.CLOSED)
                ? Finding.of(
                        ID, HostReading.unlessServing(host), firewall.name() + " closes ports that the cluster needs")
                : effects.contains(Firewall.Effect.PODS)
                        ? Finding.of(
                                ID,
                                HostReading.unlessServing(host),
                                firewall.name() + " has no rule that forwards the pods' traffic")
                        : Finding.warning(
                                ID, firewall.name() + " will stop the cluster's traffic after a reload or a boot");
        findings.add(finding.seen(firewall.policy(traffic) + "\n" + list(gaps))
                .fix("set manage_firewall: true, and `prepare` opens them; or run on the host:\n"
                        + gaps.stream().map(Firewall.Gap::byHand).distinct().collect(Collectors.joining("\n"))
                        + (firewall.name().equals("firewalld") ? "\nfirewall-cmd --reload" : "")));
        return findings;
    }

    private static String list(List<Firewall.Gap> gaps) {
        return gaps.stream()
                .map(gap ->
                        (gap.effect() == Firewall.Effect.UNSAVED ? "allowed, but not permanently: " : "not allowed: ")
                                + gap.what())
                .distinct()
                .collect(Collectors.joining("\n"));
    }
}
