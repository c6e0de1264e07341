package provision.e2e;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A command that has ended, on this machine or on a host. */
record Completed(String command, int exit, String stdout, String stderr) {
    private static final Duration LIMIT = Duration.ofMinutes(10);

    /** Runs a command on this machine, with empty input and none of the user's SSH agent. */
    static Completed run(List<String> command) {
        try {
            Path stdout = Files.createTempFile("e2e", ".out");
            Path stderr = Files.createTempFile("e2e", ".err");
            ProcessBuilder builder =
                    new ProcessBuilder(command).redirectOutput(stdout.toFile()).redirectError(stderr.toFile());
            builder.environment().remove("SSH_AUTH_SOCK");
            Process process = builder.start();
            try {
                process.getOutputStream().close();
                boolean ended = process.waitFor(LIMIT.toSeconds(), TimeUnit.SECONDS);
                Completed completed = new Completed(
                        String.join(" ", command), ended ? process.exitValue() : -1, text(stdout), text(stderr));
                if (!ended) {
                    throw new AssertionError("still running after " + LIMIT + ": " + completed);
                }
                return completed;
            } finally {
                process.destroyForcibly();
                Files.delete(stdout);
                Files.delete(stderr);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    private static String text(Path file) throws IOException {
        return new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
    }

    /** The stripped stdout. Fails the test unless the command succeeded. */
    String output() {
        if (exit != 0) {
            throw new AssertionError(this);
        }
        return stdout.strip();
    }

    @Override
    public String toString() {
        return "$ " + command + "\n" + stdout + stderr + "[exit " + exit + "]";
    }
}
