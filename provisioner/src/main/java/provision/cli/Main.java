package provision.cli;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import provision.engine.Outcome;

/** The process: its streams, its exit code and Ctrl-C. */
public final class Main {
    private static final Duration TIME_TO_STOP = Duration.ofSeconds(10);

    private Main() {}

    public static void main(String[] arguments) {
        PrintStream out = new PrintStream(new FileOutputStream(FileDescriptor.out), true, StandardCharsets.UTF_8);
        PrintStream err = new PrintStream(new FileOutputStream(FileDescriptor.err), true, StandardCharsets.UTF_8);
        // Whatever a library prints must not end up among the JSON lines.
        System.setOut(err);
        Terminal terminal = new Terminal();
        Clock clock = Clock.systemUTC();
        Surroundings surroundings = new Surroundings(out::println, err::println, terminal, System.getenv(), clock);
        Cli cli = new Cli(surroundings, new SshInstaller(clock), List.of(arguments));

        CountDownLatch ended = new CountDownLatch(1);
        Thread worker = Thread.currentThread();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            if (ended.getCount() > 0) {
                err.println("\nStopping; this takes at most " + TIME_TO_STOP.toSeconds() + " s.");
                stop(worker, ended, cli);
                terminal.restore();
                Runtime.getRuntime().halt(Outcome.INTERRUPTED.exitCode());
            }
        }));
        int exitCode = cli.run();
        ended.countDown();
        System.exit(exitCode);
    }

    private static void stop(Thread worker, CountDownLatch ended, Cli cli) {
        worker.interrupt();
        try {
            if (!ended.await(TIME_TO_STOP.toMillis(), TimeUnit.MILLISECONDS)) {
                cli.abandon();
            }
        } catch (InterruptedException e) {
            cli.abandon();
        }
    }
}
