package provision.journal;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import provision.artifacts.Progress;
import provision.diagnostic.Finding;
import provision.engine.Event;
import provision.engine.Request;

/**
 * One run's record: events as JSON Lines, and a plain log. Each line is written at once, so a killed run loses at most
 * its last. A failed write does not stop the run, because a half-changed cluster is worse than a gap in its history.
 */
public final class Journal {
    static final String FILE = "journal.jsonl";
    static final String LOG = "run.log";

    private final Path logFile;
    private final Clock clock;
    // Streams and not channels: an interrupt closes a channel, just when the last lines matter most.
    private final OutputStream events;
    private final FileOutputStream log;
    private @Nullable IOException fault;
    private boolean ended;

    Journal(Path folder, String command, String mode, Clock clock) throws IOException {
        this.clock = clock;
        logFile = folder.resolve(LOG);
        events = new FileOutputStream(folder.resolve(FILE).toFile(), true);
        log = new FileOutputStream(logFile.toFile(), true);
        // Tells other runs not to prune this one. An interrupt that is pending would close the channel.
        if (!Thread.currentThread().isInterrupted()) {
            RunPruning.take(log.getChannel());
        }
        append(new JsonLine("run").with("command", command).with("mode", mode));
        if (fault != null) {
            throw fault;
        }
    }

    public static String label(Request.Mode mode) {
        return mode.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public Path logFile() {
        return logFile;
    }

    public synchronized void add(Event event) {
        boolean fleeting = event instanceof Event.Command
                || (event instanceof Event.Sending sending && !sending.ended())
                || (event instanceof Event.Fetching fetching
                        && fetching.progress().state() == Progress.State.RUNNING);
        if (!fleeting) {
            append(JsonLine.of(event));
        }
    }

    public synchronized void log(String text) {
        text.lines().forEach(line -> write(log, now() + " " + line));
    }

    /** A warning if some line could not be written. */
    public synchronized Optional<Finding> gap() {
        return Optional.ofNullable(fault)
                .map(cause -> Finding.warning("journal-incomplete", "this run could not be recorded in full")
                        .seen(logFile.getParent() + ": " + cause.getMessage())
                        .fix("free space on that disk; go on with \"up\", since \"retry\" may miss a failure"));
    }

    /** Records the exit code and closes the files. Later lines are dropped. */
    public synchronized void end(int exitCode) {
        append(new JsonLine("end").with("exit", exitCode));
        ended = true;
        try {
            events.close();
            log.close();
        } catch (IOException e) {
            fault = e;
        }
    }

    private void append(JsonLine line) {
        write(events, line.with("time", now()).text());
    }

    private Instant now() {
        return clock.instant().truncatedTo(ChronoUnit.MILLIS);
    }

    private void write(OutputStream file, String line) {
        if (ended) {
            return;
        }
        try {
            file.write((line + "\n").getBytes(StandardCharsets.UTF_8));
        } catch (IOException e) {
            fault = e;
        }
    }
}
