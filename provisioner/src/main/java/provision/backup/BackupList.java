package provision.backup;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import provision.diagnostic.Finding;
import provision.host.Fields;
import provision.host.Observations;
import provision.host.Probe;
import provision.plan.Check;
import provision.plan.Inspection;
import provision.plan.Machine;
import provision.plan.Site;
import provision.stages.Snapshots;

/** {@code restore --list}: what the hosts that answer could be restored from. */
public final class BackupList implements Inspection, Check {
    private volatile List<Entry> found = List.of();

    /**
     * One file on a host.
     *
     * @param kind "snapshot", or "backup" for one that has the keys too
     * @param name what {@code restore} takes
     */
    public record Entry(Instant taken, String kind, long bytes, String name) {}

    /** The newest last. */
    public List<Entry> found() {
        return found;
    }

    @Override
    public String name() {
        return "restore";
    }

    @Override
    public List<Check> preflight(List<Check> usual) {
        return List.of(this);
    }

    @Override
    public List<Finding> review(Site site, List<Finding> surveyed) {
        return site.targeted().isEmpty() ? surveyed : Inspection.super.review(site, surveyed);
    }

    @Override
    public List<Probe<?>> probes(Site site, Machine host) {
        return List.of(Snapshots.HELD);
    }

    @Override
    public List<Finding> judgeTogether(Site site, Map<String, Observations> seen) {
        List<Entry> all = new ArrayList<>();
        seen.forEach((host, answers) -> {
            Fields held = answers.get(Snapshots.HELD)
                    .known("the snapshots of " + host)
                    .orElseThrow();
            for (String kind : List.of("snapshot", "backup")) {
                held.all(kind).stream()
                        .map(line -> line.split(" ", 3))
                        .forEach(words -> all.add(new Entry(
                                HostSnapshot.taken(words[2]).orElse(Instant.ofEpochSecond(Long.parseLong(words[0]))),
                                kind,
                                Long.parseLong(words[1]),
                                host + ":" + words[2])));
            }
        });
        found = all.stream()
                .sorted(Comparator.comparing(Entry::taken).thenComparing(Entry::name))
                .toList();
        return List.of();
    }
}
