package provision.report;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import provision.engine.Event;
import provision.engine.Result;
import provision.engine.Task;

/** The lines that stay, which are the same in a pipe and above the grid. */
final class Transcript {
    static final String PREFLIGHT = "preflight";

    private final Consumer<String> out;
    private final TextReport.Changes changes;
    private final CommandFilter commands;
    private final Map<Task, List<Event.Changed>> planned = new LinkedHashMap<>();
    private final Map<String, Result> preflight = new HashMap<>();
    private boolean afterBlank = true;

    Transcript(Consumer<String> out, TextReport.Changes changes, RemoteCommands commands) {
        this.out = out;
        this.changes = changes;
        this.commands = new CommandFilter(commands);
    }

    boolean isDry() {
        return changes == TextReport.Changes.PER_TASK;
    }

    /** Takes a command or an upload. */
    void remote(Event event) {
        if (!commands.admits(event)) {
            return;
        }
        if (event instanceof Event.Command command) {
            print(Printable.line(command.host() + " $ " + command.line()));
        } else if (event instanceof Event.Sending sent) {
            print(row("sent", sent.stage(), sent.host()) + "  " + Words.seconds(sent.took()) + "  "
                    + Words.mebibytes(sent.done(), sent.total()) + "  " + Printable.line(sent.description()));
        }
    }

    void waiting(Event.Waiting waiting) {
        print(row("waiting", waiting.stage(), waiting.host()) + "  " + Words.seconds(waiting.waited()) + "  "
                + Printable.line(waiting.description()));
    }

    void changed(Event.Changed changed) {
        if (changes == TextReport.Changes.AS_THEY_HAPPEN) {
            printChange(changed);
        } else if (isDry()) {
            planned.computeIfAbsent(new Task(changed.stage(), changed.host()), key -> new ArrayList<>())
                    .add(changed);
        }
    }

    boolean holdsChanges(Task task) {
        return planned.containsKey(task);
    }

    void finished(Event.Finished finished) {
        boolean idle = finished.result() == Result.BLOCKED || finished.result() == Result.SKIPPED;
        print(row(finished.result().label(), finished.stage(), finished.host())
                + (idle ? "" : "  " + Words.seconds(finished.took()))
                + (finished.reason().isEmpty() ? "" : "  " + Printable.line(finished.reason())));
        List<Event.Changed> its = planned.remove(new Task(finished.stage(), finished.host()));
        if (its != null) {
            for (Event.Changed change : its) {
                print("    " + Printable.line(change.description()));
                printDiff(change);
            }
        }
    }

    /** Prints the changes of tasks that never ended. */
    void unfinished() {
        planned.values().forEach(held -> held.forEach(this::printChange));
        planned.clear();
    }

    void checked(Event.Finished finished) {
        preflight.put(Words.host(finished.host()), finished.result());
    }

    /** One line for all the hosts that were {@link #checked} since the last. */
    void endPreflight(boolean failed) {
        if (!preflight.isEmpty()) {
            long failing = preflight.values().stream()
                    .filter(result -> result == Result.FAILED)
                    .count();
            String hosts = Words.count(preflight.size(), "host");
            print(row(failed ? "failed" : "ok", PREFLIGHT, failing > 0 ? failing + " of " + hosts : hosts));
            preflight.clear();
        }
    }

    void block(String text) {
        blank();
        print(text);
        blank();
    }

    void blank() {
        if (!afterBlank) {
            print("");
        }
    }

    void print(String text) {
        painted(Printable.of(text));
    }

    /** For text that has our own colours, and whose other parts are printable already. */
    void painted(String text) {
        out.accept(text);
        afterBlank = text.isEmpty();
    }

    private void printChange(Event.Changed change) {
        print(row("", change.stage(), change.host()) + "  " + Printable.line(change.description()));
        printDiff(change);
    }

    private void printDiff(Event.Changed change) {
        Printable.of(change.diff()).lines().forEach(line -> print("      " + line));
    }

    private static String row(String state, String stage, @Nullable String host) {
        return String.format("%-12s %-14s %s", state, stage, Words.host(host));
    }
}
