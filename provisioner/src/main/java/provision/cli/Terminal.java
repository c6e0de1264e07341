package provision.cli;

import java.io.BufferedReader;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import provision.diagnostic.Secret;
import provision.report.Printable;
import provision.report.Screen;
import provision.ssh.Prompter;

/**
 * Asks on the terminal. {@link System#console()} will not do: it is absent as soon as stdout is piped, writes its
 * prompts to stdout, and cannot be interrupted.
 */
final class Terminal implements Prompter {
    private static final Duration PIPE_WAIT = Duration.ofSeconds(10);

    private final BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    private final Screen screen;
    private volatile boolean silenced;

    Terminal(Screen screen) {
        this.screen = screen;
    }

    @Override
    public boolean interactive() {
        return stty("-g");
    }

    /** Without a terminal it takes a line that is piped in, as Ansible does for {@code -k}. */
    @Override
    public Optional<Secret> secret(String question) {
        if (!interactive()) {
            return readLine(PIPE_WAIT).map(Secret::new);
        }
        return screen.during(() -> askUnseen(question));
    }

    @Override
    public boolean confirm(String question) {
        return screen.during(() -> askYesOrNo(question));
    }

    private Optional<Secret> askUnseen(String question) {
        silenced = true;
        try {
            if (!stty("-echo")) {
                return Optional.empty();
            }
            String asked = question.stripTrailing();
            say(asked + (asked.endsWith(":") || asked.endsWith("?") ? " " : ": "));
            return readLine(Duration.ofDays(1)).map(Secret::new);
        } finally {
            restore();
        }
    }

    private boolean askYesOrNo(String question) {
        say(question.stripTrailing() + " [yes/no] ");
        while (true) {
            Optional<String> line = readLine(Duration.ofDays(1));
            if (line.isEmpty()) {
                // No Enter was echoed, and what follows would overwrite the question.
                say("\n");
                return false;
            }
            String answer = line.get().strip().toLowerCase(Locale.ROOT);
            if (answer.matches("y|yes|n|no")) {
                return answer.startsWith("y");
            }
            say("Please type yes or no: ");
        }
    }

    /** Turns echo back on if a password prompt left it off. */
    synchronized void restore() {
        if (silenced) {
            silenced = false;
            stty("echo");
            say("\n");
        }
    }

    private Optional<String> readLine(Duration patience) {
        FutureTask<Optional<String>> line = new FutureTask<>(() -> Optional.ofNullable(input.readLine()));
        Thread reader = new Thread(line, "prompt");
        reader.setDaemon(true);
        reader.start();
        try {
            return line.get(patience.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return Optional.empty();
        } catch (ExecutionException | TimeoutException e) {
            return Optional.empty();
        }
    }

    private static void say(String text) {
        String printable = Printable.of(text);
        try (OutputStream terminal = new FileOutputStream("/dev/tty")) {
            terminal.write(printable.getBytes(StandardCharsets.UTF_8));
        } catch (IOException noControllingTerminal) {
            System.err.print(printable);
            System.err.flush();
        }
    }

    /** Fails unless stdin is a terminal. */
    private static boolean stty(String setting) {
        try {
            Process process = new ProcessBuilder("stty", setting)
                    .redirectInput(ProcessBuilder.Redirect.INHERIT)
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            // join() outlasts an interrupt, which is when echo most needs restoring.
            return process.onExit().join().exitValue() == 0;
        } catch (IOException e) {
            return false;
        }
    }
}
