package provision.cli;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.charset.StandardCharsets;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import provision.engine.Outcome;
import provision.report.Screen;
import provision.report.Tty;

/** The process: its streams, its exit code and Ctrl-C. */
public final class Main {
    private static final Duration TIME_TO_STOP = Duration.ofSeconds(10);

    private Main() {}

    public static void main(String[] arguments) {
        PrintStream out = new PrintStream(new FileOutputStream(FileDescriptor.out), true, StandardCharsets.UTF_8);
        PrintStream err = new PrintStream(new FileOutputStream(FileDescriptor.err), true, StandardCharsets.UTF_8);
        // Whatever a library prints must not end up among the JSON lines.
        System.setOut(err);
        Screen screen = new Screen(out::print, err::print, new Tty(System.getenv(), Main::onSignal));
        Terminal terminal = new Terminal(screen);
        Clock clock = Clock.systemUTC();
        Surroundings surroundings =
                new Surroundings(screen::out, screen::err, terminal, System.getenv(), clock, screen);
        Cli cli = new Cli(surroundings, new SshInstaller(clock), List.of(arguments));

        CompletableFuture<Integer> ended = new CompletableFuture<>();
        Thread worker = Thread.currentThread();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            if (!ended.isDone()) {
                int exitCode = stop(worker, ended, cli, screen);
                terminal.restore();
                screen.close();
                Runtime.getRuntime().halt(exitCode);
            }
        }));
        int exitCode = cli.run();
        screen.close();
        ended.complete(exitCode);
        System.exit(exitCode);
    }

    /** The engine bounds its own wait for the changes in flight. Anything else gets a few seconds. */
    private static int stop(Thread worker, CompletableFuture<Integer> ended, Cli cli, Screen screen) {
        int interrupted = Outcome.INTERRUPTED.exitCode();
        worker.interrupt();
        // A shutdown hook hears only the first signal.
        boolean repeatable = onSignal("INT", () -> ended.complete(interrupted));
        if (cli.isChanging()) {
            screen.err("\nStopping once the changes that have begun have ended."
                    + (repeatable ? " Ctrl-C again quits at once, and leaves them to the hosts." : ""));
        } else {
            screen.err("\nStopping; this takes at most " + TIME_TO_STOP.toSeconds() + " s.");
            ended.completeOnTimeout(interrupted, TIME_TO_STOP.toMillis(), TimeUnit.MILLISECONDS);
        }
        // A command that finished its work regardless has said so, and its exit code must agree.
        if (ended.join() == 0) {
            return 0;
        }
        cli.abandon();
        return interrupted;
    }

    /** By reflection, because javac warns of any use of sun.misc. */
    private static boolean onSignal(String name, Runnable action) {
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handler = Class.forName("sun.misc.SignalHandler");
            MethodHandle run = MethodHandles.publicLookup()
                    .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
                    .bindTo(action);
            Object listener =
                    MethodHandleProxies.asInterfaceInstance(handler, MethodHandles.dropArguments(run, 0, signal));
            signal.getMethod("handle", signal, handler)
                    .invoke(null, signal.getConstructor(String.class).newInstance(name), listener);
            return true;
        } catch (ReflectiveOperationException | IllegalArgumentException unsupported) {
            return false;
        }
    }
}
