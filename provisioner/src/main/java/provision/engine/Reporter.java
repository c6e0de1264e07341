package provision.engine;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import provision.diagnostic.Finding;

/** Hands events to the listener one at a time, and applies the user's waivers. */
final class Reporter {
    private final Consumer<Event> listener;
    private final Set<String> waivers;
    private final Set<Finding> causes = new HashSet<>();

    Reporter(Consumer<Event> listener, Set<String> waivers) {
        this.listener = listener;
        this.waivers = waivers;
    }

    synchronized void emit(Event event) {
        listener.accept(event);
    }

    List<Finding> waive(List<Finding> findings) {
        return findings.stream()
                .map(finding -> waivers.contains(finding.id()) ? finding.waive() : finding)
                .toList();
    }

    /** Reports findings; those that name no host get the task's. */
    synchronized void found(Task task, List<Finding> findings) {
        findings.forEach(finding -> emit(new Event.Found(task.stage(), place(task, finding))));
    }

    /** Reports why a task failed, unless another has: one dead daemon can fail several. */
    synchronized void failed(Task task, List<Finding> findings) {
        found(
                task,
                findings.stream()
                        .filter(finding -> !causes.contains(cause(task, finding)))
                        .toList());
        findings.forEach(finding -> causes.add(cause(task, finding)));
    }

    private static Finding place(Task task, Finding finding) {
        return finding.host() == null ? finding.on(task.host()) : finding;
    }

    private static Finding cause(Task task, Finding finding) {
        return place(task, finding).seen("");
    }
}
