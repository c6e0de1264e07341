package provision.engine;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.host.Batch;
import provision.plan.Expectation;
import provision.plan.Machine;
import provision.ssh.Connector;
import provision.ssh.Shell;

/** Gets a host back into a run after its connection has ended, as in a reboot. */
record Reconnection(Run run, Task task, Lease lease) {
    private static final Duration PAUSE = Duration.ofSeconds(2);
    private static final Duration SPEAK_UP = Duration.ofSeconds(10);

    /** Hosts that are reached through it have lost their connections too. */
    void await(Machine host, Expectation back) throws InterruptedException {
        redial(host, back);
        run.watcher().forget(host, any -> true);
        for (Machine other : run.site().machines().values()) {
            if (other.node().ssh().jumps().stream().anyMatch(jump -> jump.name().equals(host.name()))) {
                redial(other, Expectation.none(other.name() + " to answer").within(back.patience()));
            }
        }
    }

    /** Any refusal may pass: a host that is starting or stopping turns logins away in many ways. */
    private void redial(Machine host, Expectation back) throws InterruptedException {
        lease.abandon(host.name());
        run.fleet().shell(host).close();
        Instant start = run.site().clock().instant();
        Instant nextWord = start.plus(SPEAK_UP);
        while (true) {
            Thread.sleep(PAUSE.toMillis());
            List<Finding> findings = attempt(host, back);
            if (findings.isEmpty()) {
                return;
            }
            Instant now = run.site().clock().instant();
            Finding last = findings.get(0);
            if (now.isAfter(start.plus(back.patience()))) {
                throw new Failure(Finding.error(
                                "host-not-back",
                                "the host has not come back within "
                                        + back.patience().toSeconds() + " s")
                        .on(host.name())
                        .seen(Rollback.cause(new Failure(last)))
                        .fix(
                                "look at its console. Once it is up, the same command goes on from here; if it is lost, run `provision remove-node "
                                        + host.name() + "`"));
            }
            if (now.isAfter(nextWord)) {
                run.reporter()
                        .emit(new Event.Waiting(
                                task.stage(),
                                task.host(),
                                back.what() + ": " + last.message(),
                                Duration.between(start, now)));
                nextWord = now.plus(SPEAK_UP);
            }
        }
    }

    private List<Finding> attempt(Machine host, Expectation back) {
        Connector.Connections connections = lease.dial(host.node().ssh());
        Shell shell = connections.shells().get(host.name());
        if (shell == null) {
            return connections.findings().stream().filter(Finding::blocks).toList();
        }
        List<Finding> findings;
        try {
            findings = back.judge().apply(new Batch(shell, host.node().binDir()).observe(back.probes()));
            if (findings.isEmpty()) {
                findings = lease.hold(connections).findings().stream()
                        .filter(Finding::blocks)
                        .toList();
            }
        } catch (Failure lost) {
            findings = lost.findings();
        }
        if (findings.isEmpty()) {
            run.fleet().replace(host, shell);
        } else {
            lease.abandon(host.name());
            shell.close();
        }
        return findings;
    }
}
