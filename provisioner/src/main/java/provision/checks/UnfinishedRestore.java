package provision.checks;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import provision.cluster.Role;
import provision.diagnostic.Finding;
import provision.host.Fields;
import provision.host.HostRecord;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.plan.Check;
import provision.plan.Machine;
import provision.plan.Site;
import provision.ssh.ShellWords;

/**
 * No restore is half done: some members would have the backup's data, and others their own. Hosts outside the limit
 * count too.
 */
public final class UnfinishedRestore implements Check {
    /** On each etcd and control-plane host, from a restore's first change until every member has the data. */
    public static final String MARKER = HostRecord.FOLDER + "/restoring";

    public static Probe<Fields> probe() {
        return Probe.fields(Script.of("restore-marker", MARKER));
    }

    @Override
    public List<Probe<?>> probes(Site site, Machine host) {
        return central(host) ? List.of(probe()) : List.of();
    }

    @Override
    public List<Round> rounds() {
        return List.of((site, seen) -> site.machines().values().stream()
                .filter(host -> central(host) && !site.targets().contains(host.name()))
                .collect(Collectors.toMap(Machine::name, host -> probes(site, host))));
    }

    private static boolean central(Machine host) {
        return host.is(Role.ETCD) || host.is(Role.CONTROL_PLANE);
    }

    @Override
    public List<Finding> judgeTogether(Site site, Map<String, Observations> seen) {
        Map<String, Fields> markers = new TreeMap<>();
        seen.forEach((name, answers) ->
                answers.get(probe()).ignoringUnknown().ifPresent(marker -> markers.put(name, marker)));
        if (markers.isEmpty()) {
            return List.of();
        }
        Fields first = markers.values().iterator().next();
        boolean stopped = markers.values().stream()
                .anyMatch(marker -> !marker.one("stopped").isEmpty());
        return List.of(Finding.error("restore-unfinished", "a restore was begun and has not been finished")
                .seen(MARKER + " is on " + String.join(", ", markers.keySet()) + ": the backup of " + first.one("taken")
                        + ", from " + first.one("file"))
                .fix(
                        "run the restore again, with that backup or another"
                                + (stopped
                                        ? ": until then the members' data may be of two different times"
                                        : "; or, since it has stopped nothing yet, give it up by deleting that marker on those hosts"))
                .then("provision restore " + ShellWords.quote(first.one("file"))));
    }
}
