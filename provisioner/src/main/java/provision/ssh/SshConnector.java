package provision.ssh;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.stream.Collectors;
import net.schmizz.sshj.Config;
import org.jspecify.annotations.Nullable;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;

/** Opens root shells over SSH. */
public final class SshConnector implements Connector {
    private final SshOptions options;
    private final Dialer.Memory memory;
    private final ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(1, SshConnector::daemon);
    private final List<Shell> opened = new CopyOnWriteArrayList<>();

    public SshConnector(SshOptions options) {
        this(options, SshConfig.SYSTEM);
    }

    /** Reads this file in place of /etc/ssh/ssh_config. */
    public SshConnector(SshOptions options, Path systemConfig) {
        this.options = options;
        this.memory = new Dialer.Memory(
                new SshConfig(options, systemConfig),
                new Keyring(options),
                new HostKeyStore(),
                new Questions(options.prompter()),
                new ConcurrentHashMap<>(),
                new Uplink(Runtime.getRuntime().availableProcessors()));
        // A connection that is still being made at close() must not fail on its timers.
        timer.setRejectedExecutionHandler(new ThreadPoolExecutor.DiscardPolicy());
    }

    /** Works in rounds, so that all new host keys are confirmed in one question while no connection waits for it. */
    @Override
    public Connections connect(List<SshTarget> targets, int forks) {
        Config config = Algorithms.config();
        Map<String, Outcome> outcomes = new ConcurrentHashMap<>();
        List<Finding> findings = new ArrayList<>();
        ExecutorService pool = Executors.newFixedThreadPool(Math.max(1, forks), SshConnector::daemon);
        try {
            List<SshTarget> waiting = targets;
            while (!waiting.isEmpty()) {
                Dialer dialer = new Dialer(options, config, memory, timer);
                List<Callable<Object>> tasks = waiting.stream()
                        .map(target -> Executors.callable(() -> {
                            outcomes.put(target.name(), open(dialer, target));
                        }))
                        .toList();
                pool.invokeAll(tasks);
                if (!confirm(dialer.newKeys(), findings)) {
                    break;
                }
                waiting = waiting.stream()
                        .filter(target -> Optional.ofNullable(outcomes.get(target.name()))
                                .filter(Outcome::awaitsConfirmation)
                                .isPresent())
                        .toList();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            pool.shutdownNow();
        }
        Map<String, Shell> shells = new LinkedHashMap<>();
        for (SshTarget target : targets) {
            Outcome outcome = outcomes.getOrDefault(target.name(), new Outcome(null, List.of(broken("interrupted"))));
            if (outcome.shell() != null) {
                shells.put(target.name(), outcome.shell());
            }
            outcome.findings().stream().distinct().forEach(finding -> findings.add(finding.on(target.name())));
        }
        return new Connections(shells, findings);
    }

    @Override
    public SshTarget routed(SshTarget target) {
        try {
            return target.local()
                    ? target
                    : target.along(Route.of(new Router(options, memory.sshConfig(), target, remark -> {}).route()));
        } catch (Failure | InvalidPathException reportedOnConnecting) {
            return target;
        }
    }

    private Outcome open(Dialer dialer, SshTarget target) {
        List<Finding> findings = new CopyOnWriteArrayList<>();
        try {
            Shell shell = dialer.open(target, findings::add);
            opened.add(shell);
            return new Outcome(shell, findings);
        } catch (Failure failure) {
            findings.addAll(failure.findings());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            findings.add(broken("interrupted"));
        } catch (RuntimeException e) {
            findings.add(broken(e.getClass().getSimpleName() + ": " + Causes.of(e))
                    .from(target.origins().get("")));
        }
        return new Outcome(null, findings);
    }

    private boolean confirm(List<Dialer.NewKey> keys, List<Finding> findings) {
        if (keys.isEmpty() || !options.prompter().interactive()) {
            return false;
        }
        String list = keys.stream()
                .map(key -> "  " + key.hop().knownAs() + "  " + key.key() + "\n")
                .collect(Collectors.joining());
        String files = keys.stream()
                .map(key -> key.hop().trust().addTo().toString())
                .distinct()
                .collect(Collectors.joining(" and "));
        if (!options.prompter()
                .confirm("These host keys are not known yet:\n" + list + "Trust them and add them to " + files + "?")) {
            return false;
        }
        keys.forEach(key -> memory.store().accept(key.hop(), key.key()).ifPresent(findings::add));
        return true;
    }

    private static Finding broken(String cause) {
        return Finding.error("ssh-connection-lost", "the SSH connection was not completed")
                .seen(cause)
                .fix("run again with -v, and compare with \"ssh -v\" to the same host");
    }

    @Override
    public void close() {
        opened.forEach(Shell::close);
        memory.shared().values().forEach(link -> link.wire().close());
        memory.keyring().close();
        timer.shutdownNow();
    }

    /** sshj's threads inherit this, so none of them keeps the program alive. */
    static Thread daemon(Runnable work) {
        Thread thread = new Thread(work, "ssh");
        thread.setDaemon(true);
        return thread;
    }

    private record Outcome(@Nullable Shell shell, List<Finding> findings) {
        boolean awaitsConfirmation() {
            return findings.stream().anyMatch(finding -> finding.id().equals("ssh-host-key-unknown"));
        }
    }
}
