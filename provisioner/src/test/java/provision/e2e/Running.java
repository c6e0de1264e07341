package provision.e2e;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The program, running in the background with JSON output. Closing it kills it. */
final class Running implements AutoCloseable {
    private static final Duration LIMIT = Duration.ofMinutes(10);

    private final String command;
    private final Consumer<Completed> record;
    private final Path stderr;
    private final Process process;
    private final StringBuffer stdout = new StringBuffer();
    /** An empty entry marks the end. */
    private final BlockingQueue<Optional<String>> unread = new LinkedBlockingQueue<>();

    private final Thread reader = new Thread(this::read);
    private Completed completed;

    Running(List<String> words, Consumer<Completed> record) {
        this.command = String.join(" ", words);
        this.record = record;
        try {
            stderr = Files.createTempFile("e2e", ".err");
            ProcessBuilder builder = new ProcessBuilder(words).redirectError(stderr.toFile());
            builder.environment().remove("SSH_AUTH_SOCK");
            process = builder.start();
            process.getOutputStream().close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        reader.start();
    }

    private void read() {
        try (BufferedReader lines = process.inputReader(StandardCharsets.UTF_8)) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                stdout.append(line).append('\n');
                unread.add(Optional.of(line));
            }
        } catch (IOException e) {
            stdout.append(e);
        } finally {
            unread.add(Optional.empty());
        }
    }

    /** Reads on to the next line that holds all these words. Fails the test if the run ends first. */
    Running await(String... words) {
        if (next(line -> Stream.of(words).allMatch(line::contains)).isEmpty()) {
            throw new AssertionError("no line has " + List.of(words) + " in\n" + ended());
        }
        return this;
    }

    /** Reads on to the next such line; empty if the run ends first. */
    Optional<String> next(Predicate<String> wanted) {
        try {
            while (true) {
                Optional<String> line = unread.poll(LIMIT.toSeconds(), TimeUnit.SECONDS);
                if (line == null) {
                    throw new AssertionError("silent for " + LIMIT + ": " + kill());
                }
                if (line.isEmpty()) {
                    unread.add(line);
                    return line;
                }
                if (wanted.test(line.get())) {
                    return line;
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    long pid() {
        return process.pid();
    }

    boolean isAlive() {
        return process.isAlive();
    }

    /** @param name such as INT, TERM, STOP or CONT */
    Running signal(String name) {
        Completed.run(List.of("sh", "-c", "kill -s " + name + " " + pid())).output();
        return this;
    }

    /** SIGKILL. */
    Completed kill() {
        // Process.destroyForcibly would close the streams under the reader.
        process.toHandle().destroyForcibly();
        return ended();
    }

    /** Waits for the run to end by itself. */
    Run finish() {
        return Run.parse(ended());
    }

    Completed ended() {
        if (completed != null) {
            return completed;
        }
        try {
            if (!process.waitFor(LIMIT.toSeconds(), TimeUnit.SECONDS)) {
                throw new AssertionError("still running after " + LIMIT + ": " + kill());
            }
            reader.join();
            completed = new Completed(command, process.exitValue(), stdout.toString(), Files.readString(stderr));
            Files.delete(stderr);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
        record.accept(completed);
        return completed;
    }

    @Override
    public void close() {
        kill();
    }
}
