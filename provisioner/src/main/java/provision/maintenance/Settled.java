package provision.maintenance;

import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.components.Daemons;
import provision.diagnostic.Finding;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.plan.Check;
import provision.plan.Machine;
import provision.plan.Site;

/**
 * The hosts are in a cluster, and their services would come back with the files that they run with.
 *
 * @param reboots whether every service starts anew, with no one to take a file back
 */
record Settled(Predicate<Machine> concerned, boolean reboots) implements Check {
    private static Probe<String> edited(String service) {
        return Probe.text(Script.of("stamp", service));
    }

    @Override
    public List<Probe<?>> probes(Site site, Machine host) {
        return !reboots
                ? List.of()
                : services(site, host).stream()
                        .flatMap(service ->
                                Stream.<Probe<?>>of(edited(service), host.init().state(service)))
                        .toList();
    }

    private static List<String> services(Site site, Machine host) {
        return Daemons.names(Reboot.daemons(site, host));
    }

    @Override
    public List<Finding> judge(Site site, Machine host, Observations seen) {
        if (!concerned.test(host)) {
            return List.of();
        }
        if (host.facts().served().isEmpty()) {
            return List.of(Finding.error("maintenance-no-cluster", "the host is not in a cluster")
                    .seen("no service of ours has run on it")
                    .fix("`up` adds it; leave it out with --limit, or use `provision exec`, which needs no cluster"));
        }
        List<String> faults = !reboots
                ? List.of()
                : services(site, host).stream()
                        .flatMap(service -> Stream.of(
                                seen.get(edited(service))
                                        .fold(
                                                paths -> paths.isEmpty()
                                                        ? ""
                                                        : service + " has not run with " + paths.replace("\n", ", ")
                                                                + " as it is now",
                                                why -> service
                                                        + (why.isEmpty()
                                                                ? " has not been seen healthy since its files changed"
                                                                : ": " + why)),
                                seen.get(host.init().state(service)).is(state -> !state.enabled())
                                        ? service + " will not start at boot"
                                        : ""))
                        .filter(fault -> !fault.isEmpty())
                        .toList();
        return faults.isEmpty()
                ? List.of()
                : List.of(Finding.error("drift", "the host's services would not come back from a reboot as they are")
                        .seen(String.join("\n", faults))
                        .fix("run `up` first, which tries such a change and takes it back if it fails")
                        .then("provision up"));
    }

    @Override
    public List<Finding> judgeTogether(Site site, Map<String, Observations> seen) {
        return site.targeted().isEmpty() || site.targeted().stream().anyMatch(concerned)
                ? List.of()
                : List.of(Finding.error("maintenance-no-cluster", "none of the chosen hosts runs that service")
                        .seen("the hosts are "
                                + site.targeted().stream().map(Machine::name).collect(Collectors.joining(", ")))
                        .fix("widen --limit, or name another service"));
    }
}
