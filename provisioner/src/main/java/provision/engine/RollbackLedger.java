package provision.engine;

import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import provision.plan.Expectation;
import provision.plan.Machine;
import provision.plan.Service;

/** What a rollback must know: who wrote which file, and what was restarted on hosts that were healthy until then. */
final class RollbackLedger {
    /** @param gate what had to hold of the other hosts before it, and so before it is undone */
    record Restart(Service service, Optional<Expectation> gate) {}

    private final Map<Task, List<Restart>> restarted = new LinkedHashMap<>();
    private final Set<Machine> outlived = new LinkedHashSet<>();
    private final Map<Task, Set<String>> written = new LinkedHashMap<>();

    /** Only where a service has served before can it have previous files. */
    synchronized void stamped(Machine host) {
        if (!host.facts().served().isEmpty()) {
            outlived.add(host);
        }
    }

    /** The hosts that may keep files which no service goes back to. */
    synchronized List<Machine> outlived() {
        return List.copyOf(outlived);
    }

    synchronized void wrote(Task task, String path) {
        written.computeIfAbsent(task, key -> new HashSet<>()).add(path);
    }

    synchronized boolean wroteOn(Machine host) {
        return written.keySet().stream().anyMatch(task -> host.name().equals(task.host()));
    }

    /** The other tasks on this one's host that wrote any of these files. Each is handed out once. */
    synchronized List<Task> takeWriters(Task task, List<String> files) {
        List<Task> writers = written.entrySet().stream()
                .filter(entry -> !Collections.disjoint(entry.getValue(), files))
                .map(Map.Entry::getKey)
                .filter(writer -> !writer.equals(task) && Objects.equals(writer.host(), task.host()))
                .toList();
        writers.forEach(written::remove);
        return writers;
    }

    synchronized void add(Task task, List<Restart> restarts) {
        restarted.merge(
                task,
                restarts,
                (earlier, later) ->
                        Stream.concat(earlier.stream(), later.stream()).toList());
    }

    /** In the order of their restarts. They are handed out once, so that nothing is taken back twice. */
    synchronized List<Restart> take(Task task) {
        List<Restart> restarts = restarted.getOrDefault(task, List.of());
        restarted.remove(task);
        return restarts;
    }

    synchronized Set<Task> tasks() {
        return Set.copyOf(restarted.keySet());
    }
}
