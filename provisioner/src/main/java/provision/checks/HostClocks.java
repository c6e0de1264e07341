package provision.checks;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import provision.diagnostic.Finding;
import provision.diagnostic.Severity;
import provision.host.HostFacts;
import provision.host.Observations;
import provision.plan.Check;
import provision.plan.Machine;
import provision.plan.Site;

/** The hosts' clocks agree with each other and with the controller's. Only a difference that is certain counts. */
public final class HostClocks implements Check {
    private static final Duration NOTICEABLE = Duration.ofSeconds(2);
    private static final Duration HARMFUL = Duration.ofMinutes(1);
    /** Certificates are dated a day back, by the controller's clock. */
    private static final Duration FATAL = Duration.ofHours(23);

    private static final HostFacts.Lead CONTROLLER = new HostFacts.Lead(Duration.ZERO, Duration.ZERO);
    private static final String SYNCHRONISE =
            "turn time synchronisation on: timedatectl set-ntp true, or with chrony, chronyc makestep, or with ntpd, ntpd -gq";

    @Override
    public List<Finding> judge(Site site, Machine host, Observations seen) {
        return host.facts().clock().isPresent()
                ? List.of()
                : List.of(HostReading.unknown("clock-skew", "the host's time", "date +%s.%N gave no number"));
    }

    @Override
    public List<Finding> judgeTogether(Site site, Map<String, Observations> seen) {
        // The median host is taken to be right; of two, the one nearer to the controller.
        List<Machine> hosts = site.machines().values().stream()
                .filter(host -> host.facts().clock().isPresent())
                .sorted(Comparator.comparing(host -> middle(lead(host))))
                .toList();
        if (hosts.isEmpty()) {
            return List.of();
        }
        Machine reference = Collections.min(
                List.of(hosts.get((hosts.size() - 1) / 2), hosts.get(hosts.size() / 2)),
                Comparator.comparing(host -> middle(lead(host)).abs()));
        List<Finding> findings = new ArrayList<>();
        for (Machine host : hosts) {
            Duration apart = certain(lead(host), lead(reference));
            if (apart.compareTo(NOTICEABLE) > 0) {
                boolean blocks = apart.compareTo(HARMFUL) > 0 && site.targets().contains(host.name());
                findings.add(Finding.of(
                                "clock-skew",
                                blocks ? HostReading.unlessServing(host) : Severity.WARNING,
                                "the host's clock differs from the others', which upsets tokens, leases and etcd")
                        .on(host.name())
                        .seen("it is " + words(lead(host), lead(reference)) + " " + reference.name() + "'s, and "
                                + words(lead(host), CONTROLLER) + " this machine's")
                        .fix("on the host, " + SYNCHRONISE));
            }
        }
        Duration off = certain(lead(reference), CONTROLLER);
        if (off.compareTo(HARMFUL) > 0) {
            boolean fatal = off.compareTo(FATAL) > 0;
            findings.add(Finding.of(
                            "clock-skew",
                            fatal ? Severity.ERROR : Severity.WARNING,
                            "the hosts' clocks differ from this machine's, which dates the certificates")
                    .on(reference.name())
                    .seen("the host's is " + words(lead(reference), CONTROLLER) + " this machine's")
                    .fix("compare `date -u` here and there; where it is wrong, " + SYNCHRONISE));
        }
        return findings;
    }

    private static HostFacts.Lead lead(Machine host) {
        return host.facts().clock().orElseThrow();
    }

    private static Duration middle(HostFacts.Lead lead) {
        return lead.least().plus(lead.most()).dividedBy(2);
    }

    /** The gap between the two ranges; negative if they overlap. */
    private static Duration certain(HostFacts.Lead one, HostFacts.Lead other) {
        return Collections.max(
                List.of(one.least().minus(other.most()), other.least().minus(one.most())));
    }

    private static String words(HostFacts.Lead one, HostFacts.Lead other) {
        Duration lead = middle(one).minus(middle(other));
        long seconds = lead.abs().plusMillis(500).toSeconds();
        String amount = seconds < 7200 ? seconds + " s" : Math.round(seconds / 3600.0) + " hours";
        return amount + (lead.isNegative() ? " behind" : " ahead of");
    }
}
