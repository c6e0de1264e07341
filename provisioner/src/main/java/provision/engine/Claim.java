package provision.engine;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.host.Fields;
import provision.host.Script;
import provision.ssh.Output;
import provision.ssh.Shell;

/** One host's part of a run's lease. */
final class Claim {
    static final Duration TERM = Duration.ofSeconds(60);

    private static final Duration LIMIT = Duration.ofSeconds(20);

    private final String host;
    private final Shell shell;
    private final Holder holder;
    private final Clock clock;
    private volatile Moment renewed;
    private volatile boolean taken;
    private boolean released;

    /**
     * What a host said of its lease.
     *
     * @param other the run that holds it, or from which it was just taken
     * @param secondsLeft until the other's lease expires, by the host's clock
     * @param busy the changes of earlier runs that are still going on
     */
    record Answer(boolean ours, Optional<Holder> other, long secondsLeft, List<String> busy) {
        static Answer parse(String text) {
            Fields fields = Fields.parse(text, ' ');
            return new Answer(
                    fields.one("result").equals("ours"),
                    fields.one("token").isEmpty() ? Optional.empty() : Optional.of(Holder.parse(fields)),
                    fields.one("left").isEmpty() ? 0 : Long.parseLong(fields.one("left")),
                    fields.all("busy"));
        }
    }

    /** By both clocks: the monotonic one stands still while a laptop sleeps, and the other can be set back. */
    private record Moment(Instant wall, long nanos) {}

    Claim(String host, Shell shell, Holder holder, Clock clock) {
        this.host = host;
        this.shell = shell;
        this.holder = holder;
        this.clock = clock;
        this.renewed = now();
    }

    String host() {
        return host;
    }

    boolean isTaken() {
        return taken;
    }

    /** @param deadToken that of a lease which may be replaced before it expires, or "" */
    synchronized Answer take(String deadToken) {
        if (released) {
            throw new Brake.Stopped();
        }
        Answer answer = ask("take", deadToken);
        taken = answer.ours();
        return answer;
    }

    boolean isOlderThan(Duration age) {
        Moment last = renewed;
        return Duration.between(last.wall(), clock.instant()).compareTo(age) >= 0
                || System.nanoTime() - last.nanos() >= age.toNanos();
    }

    /** Empty if there was no need to ask. */
    synchronized Optional<Answer> renewIfOlderThan(Duration age) {
        return taken && !released && isOlderThan(age) ? Optional.of(ask("renew", "")) : Optional.empty();
    }

    void abandon() {
        taken = false;
    }

    synchronized void release() {
        released = true;
        if (taken) {
            ask("release", "");
        }
    }

    private Answer ask(String verb, String deadToken) {
        Moment asked = now();
        Script script =
                Script.of("lease", verb, holder.token(), Long.toString(TERM.toSeconds()), holder.render(), deadToken);
        Output output = shell.run(script.text(), LIMIT);
        if (!output.ok()) {
            throw new Failure(Finding.error("lease-unavailable", "the lock that keeps other runs out cannot be written")
                    .on(host)
                    .seen(output.complaint())
                    .fix("make /run writable, with some free space; the host also needs flock, from util-linux"));
        }
        Answer answer = Answer.parse(output.stdout());
        if (answer.ours()) {
            renewed = asked;
        }
        return answer;
    }

    private Moment now() {
        return new Moment(clock.instant(), System.nanoTime());
    }
}
