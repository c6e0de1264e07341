package provision.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import provision.artifacts.Artifacts;
import provision.cluster.Cluster;
import provision.cluster.ClusterReader;
import provision.cluster.ClusterReading;
import provision.cluster.Defaults;
import provision.cluster.Node;
import provision.host.HostFacts;
import provision.host.HostRecord;
import provision.host.InitSystem;
import provision.host.Observations;
import provision.inventory.Inventory;
import provision.plan.AddressChoice;
import provision.plan.KernelAge;
import provision.plan.Machine;
import provision.plan.Ownership;
import provision.plan.Site;
import provision.plan.Trust;
import provision.stages.Blueprints;

/** Builds the site that checks and stages reason about, from a real inventory and made-up hosts. */
public final class Sites {
    public static final Clock CLOCK = Clock.fixed(Instant.parse("2030-01-01T00:00:00Z"), ZoneOffset.UTC);
    private static final Trust TRUST =
            Ownership.judge(List.of(), host -> Observations.NONE, true, CLOCK).trust();

    private final int controlPlanes;
    private final int hosts;
    private final List<String> variables = new ArrayList<>();
    private final Map<String, String> facts = new HashMap<>();
    private Artifacts artifacts = new FakeArtifacts();
    private Sites earlier;
    private int firstWorker = 1;

    private Sites(int controlPlanes, int hosts) {
        this.controlPlanes = controlPlanes;
        this.hosts = hosts;
    }

    /** Nodes node1, node2... at 198.51.100.11, .12...; the first ones are also control plane and etcd. */
    public static Sites of(int controlPlanes, int hosts) {
        return new Sites(controlPlanes, hosts);
    }

    /** A line of the inventory's variables, such as "dns_domain: k8s.test". */
    public Sites with(String variable) {
        variables.add(variable);
        return this;
    }

    /** Lines as facts.sh prints them. They replace a healthy host's lines of the same keys. */
    public Sites facts(String host, String lines) {
        facts.put(host, lines);
        return this;
    }

    /** Takes the control plane out of kube_node. */
    public Sites dedicated() {
        firstWorker = controlPlanes + 1;
        return this;
    }

    public Sites artifacts(Artifacts others) {
        artifacts = others;
        return this;
    }

    /** The hosts remember having been set up as that site. */
    public Sites after(Sites site) {
        earlier = site;
        return this;
    }

    public Site build() {
        Cluster cluster = cluster();
        Site before = earlier == null ? null : earlier.build();
        Map<String, Machine> machines = new LinkedHashMap<>();
        Map<String, String> addresses = new HashMap<>();
        for (Node node : cluster.nodes()) {
            HostFacts host = hostFacts(node.ssh().address(), facts.getOrDefault(node.name(), ""));
            Optional<HostRecord> record = Optional.ofNullable(before)
                    .map(site -> site.machines().get(node.name()))
                    .map(machine -> before.record(machine));
            Machine machine = new Machine(
                    node,
                    host,
                    InitSystem.named(host.init()).orElseThrow(),
                    AddressChoice.choose(node, host, record, List.of()),
                    record);
            machines.put(node.name(), machine);
            addresses.put(node.name(), machine.accessIp());
        }
        return KernelAge.sparingOldKernels(new Site(
                cluster,
                machines,
                machines.keySet(),
                addresses,
                "test-cluster",
                TRUST,
                artifacts,
                CLOCK,
                Blueprints.of(cluster)));
    }

    public static HostFacts hostFacts(String address, String lines) {
        return HostFacts.parse(factsText(address, lines));
    }

    public static String factsText(String address, String lines) {
        Set<String> replaced = lines.lines().map(line -> line.split(" ")[0]).collect(Collectors.toSet());
        String healthy = Stream.of(
                        "system Linux",
                        "arch x86_64",
                        "kernel 6.1.0-28-amd64",
                        "os debian",
                        "release Debian GNU/Linux 12 (bookworm)",
                        "init systemd",
                        "cgroup 2",
                        "address eth0 " + address + "/24 1500",
                        "route default via 198.51.100.1 dev eth0",
                        "route 198.51.100.0/24 dev eth0 proto kernel scope link src " + address,
                        "resolver 198.51.100.1")
                .filter(line -> !replaced.contains(line.split(" ")[0]))
                .collect(Collectors.joining("\n"));
        return healthy + "\n" + lines;
    }

    public Cluster cluster() {
        String text = "all:\n  vars:\n    artifacts_dir: /artifacts\n"
                + variables.stream().map(line -> "    " + line + "\n").collect(Collectors.joining())
                + "  children:\n    kube_control_plane:\n      hosts:\n" + members(1, controlPlanes)
                + "    kube_node:\n      hosts:\n" + members(firstWorker, hosts);
        try {
            Path folder = Files.createDirectories(Path.of("target/test-inventories"));
            Path file =
                    Files.writeString(Files.createTempDirectory(folder, "site").resolve("hosts.yaml"), text);
            ClusterReading reading = ClusterReader.read(Inventory.read(List.of(file), List.of()), Defaults.NONE);
            return Objects.requireNonNull(reading.cluster(), reading.findings()::toString);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String members(int first, int last) {
        return IntStream.rangeClosed(first, last)
                .mapToObj(n -> "        node" + n + ": {ansible_host: 198.51.100." + (10 + n) + "}\n")
                .collect(Collectors.joining());
    }
}
