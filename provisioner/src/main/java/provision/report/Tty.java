package provision.report;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The process's real terminal. Java 17 can neither tell whether stdout alone is one, nor measure it. */
public final class Tty implements Window {
    private static final Duration FRAME = Duration.ofMillis(250);

    private final Map<String, String> environment;
    private final BiConsumer<String, Runnable> signals;

    /** {@code signals} installs a handler for the signal of that name. */
    public Tty(Map<String, String> environment, BiConsumer<String, Runnable> signals) {
        this.environment = environment;
        this.signals = signals;
    }

    @Override
    public Optional<Size> measure() {
        String term = environment.getOrDefault("TERM", "");
        if (term.isEmpty()
                || term.equals("dumb")
                || !environment.getOrDefault("NO_COLOR", "").isEmpty()
                || isRedirected()) {
            return Optional.empty();
        }
        try {
            // stty measures its stdin, and stdin may be a pipe or another terminal.
            Process process = new ProcessBuilder("sh", "-c", "test -t 1 && { stty size <&1 >&2 || true; }")
                    .redirectOutput(ProcessBuilder.Redirect.INHERIT)
                    .start();
            String answer = new String(process.getErrorStream().readAllBytes(), StandardCharsets.UTF_8);
            return process.onExit().join().exitValue() == 0 ? Optional.of(size(answer)) : Optional.empty();
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    @Override
    public void drive(Screen screen) {
        Thread timer = new Thread(
                () -> {
                    signals.accept("WINCH", screen::resized);
                    signals.accept("CONT", screen::disturbed);
                    while (true) {
                        long before = System.nanoTime();
                        LockSupport.parkNanos(FRAME.toNanos());
                        // After Ctrl-Z, the news that the shell has written must come before the next frame.
                        if (System.nanoTime() - before < 4 * FRAME.toNanos()) {
                            screen.redraw();
                        }
                    }
                },
                "screen");
        timer.setDaemon(true);
        timer.start();
    }

    /** A serial line or a fresh pseudo-terminal answers "0 0". */
    static Size size(String answer) {
        Matcher numbers =
                Pattern.compile("(?m)^([1-9][0-9]{0,4}) ([1-9][0-9]{0,4})$").matcher(answer);
        return numbers.find()
                ? new Size(Integer.parseInt(numbers.group(2)), Integer.parseInt(numbers.group(1)))
                : new Size(80, 24);
    }

    /** Linux can tell without a process being started. */
    private static boolean isRedirected() {
        try {
            return !Files.readSymbolicLink(Path.of("/proc/self/fd/1")).startsWith("/dev");
        } catch (IOException noProc) {
            return false;
        }
    }
}
