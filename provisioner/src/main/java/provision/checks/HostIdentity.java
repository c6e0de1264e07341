package provision.checks;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import provision.diagnostic.Finding;
import provision.diagnostic.Observation;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.plan.Check;
import provision.plan.Machine;
import provision.plan.Site;

/** No two hosts have one machine-id, as clones of an image do. */
final class HostIdentity implements Check {
    private static final Probe<String> ID = Probe.text(Script.of("machine-id"));

    @Override
    public List<Probe<?>> probes(Site site, Machine host) {
        return List.of(ID);
    }

    @Override
    public List<Finding> judge(Site site, Machine host, Observations seen) {
        Observation<String> id = seen.get(ID);
        return id.isUnknown() && host.facts().init().equals("systemd")
                ? List.of(HostReading.unknown("machine-id-duplicate", "the host's machine-id", id.reason()))
                : List.of();
    }

    @Override
    public List<Finding> judgeTogether(Site site, Map<String, Observations> seen) {
        Map<String, List<Machine>> holders = new LinkedHashMap<>();
        for (Machine host : site.targeted()) {
            if (!host.facts().init().equals("systemd")) {
                continue;
            }
            host.answers(seen)
                    .get(ID)
                    .ignoringUnknown()
                    .filter(id -> id.matches("\\p{XDigit}{32}"))
                    .ifPresent(id -> holders.computeIfAbsent(id, key -> new ArrayList<>())
                            .add(host));
        }
        return holders.entrySet().stream()
                .filter(entry -> entry.getValue().size() > 1)
                .flatMap(
                        entry -> entry.getValue().stream()
                                .map(
                                        host -> Finding.of(
                                                        "machine-id-duplicate",
                                                        HostReading.unlessServing(host),
                                                        "hosts have the same machine-id, from which systemd derives MAC addresses and DHCP leases")
                                                .on(host.name())
                                                .seen("/etc/machine-id is " + entry.getKey() + " on "
                                                        + entry.getValue().stream()
                                                                .map(Machine::name)
                                                                .collect(Collectors.joining(", ")))
                                                .fix(
                                                        "on all but one: rm -f /etc/machine-id /var/lib/dbus/machine-id && systemd-machine-id-setup && reboot; empty the file in the image that they were cloned from")))
                .toList();
    }
}
