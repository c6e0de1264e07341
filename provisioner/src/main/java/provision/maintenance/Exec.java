package provision.maintenance;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import provision.cluster.ClusterReader;
import provision.cluster.Serial;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.host.Script;
import provision.ssh.Connector;
import provision.ssh.Output;
import provision.ssh.Shell;

/**
 * {@code exec}: a shell command as root on some hosts. It needs no cluster, takes no lock, and leaves nothing on them.
 *
 * @param serial with one, a single host goes first, then batches, and a failure halts the rest
 */
public record Exec(String command, Duration limit, int forks, Optional<Serial> serial) {
    /**
     * What became of the hosts.
     *
     * @param outputs of those that ran the command, in the inventory's order
     * @param findings why others did not
     */
    public record Results(Map<String, Output> outputs, List<Finding> findings) {}

    public List<List<ClusterReader.Login>> batches(List<ClusterReader.Login> hosts) {
        List<List<ClusterReader.Login>> batches = new ArrayList<>();
        for (int from = 0;
                from < hosts.size();
                from += batches.get(batches.size() - 1).size()) {
            int size = serial.map(each -> batches.isEmpty() ? 1 : each.of(hosts.size()))
                    .orElse(hosts.size());
            batches.add(hosts.subList(from, Math.min(hosts.size(), from + size)));
        }
        return batches;
    }

    public Results run(List<ClusterReader.Login> hosts, Connector connector) throws InterruptedException {
        Connector.Connections connections =
                connector.connect(hosts.stream().map(ClusterReader.Login::ssh).toList(), forks);
        Map<String, Output> outputs = new ConcurrentHashMap<>();
        List<Finding> findings = new CopyOnWriteArrayList<>(connections.findings());
        ExecutorService pool = Executors.newFixedThreadPool(forks, work -> {
            Thread thread = new Thread(work, "exec");
            thread.setDaemon(true);
            return thread;
        });
        try {
            for (List<ClusterReader.Login> batch : batches(hosts)) {
                if (serial.isPresent()
                        && (findings.stream().anyMatch(Finding::blocks)
                                || !outputs.values().stream().allMatch(Output::ok))) {
                    break;
                }
                pool.invokeAll(batch.stream()
                        .map(host -> Executors.callable(() -> {
                            Shell shell = connections.shells().get(host.ssh().name());
                            try {
                                if (shell != null) {
                                    outputs.put(
                                            host.ssh().name(),
                                            shell.run(Script.of("exec", command).standalone(host.binDir()), limit));
                                }
                            } catch (Failure lost) {
                                lost.findings()
                                        .forEach(finding -> findings.add(
                                                finding.on(host.ssh().name())));
                            }
                        }))
                        .toList());
            }
        } finally {
            pool.shutdownNow();
        }
        Map<String, Output> ordered = new LinkedHashMap<>();
        hosts.forEach(host -> Optional.ofNullable(outputs.get(host.ssh().name()))
                .ifPresent(output -> ordered.put(host.ssh().name(), output)));
        return new Results(ordered, List.copyOf(findings));
    }
}
