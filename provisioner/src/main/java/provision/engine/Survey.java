package provision.engine;

import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import provision.artifacts.Artifacts;
import provision.cluster.Cluster;
import provision.cluster.Node;
import provision.cluster.Role;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.host.Batch;
import provision.host.HostFacts;
import provision.host.HostRecord;
import provision.host.InitSystem;
import provision.host.Observations;
import provision.host.Probe;
import provision.plan.AddressChoice;
import provision.plan.KeptSettings;
import provision.plan.KernelAge;
import provision.plan.Machine;
import provision.plan.Ownership;
import provision.plan.Procedure;
import provision.plan.Site;
import provision.ssh.Connector;
import provision.ssh.Shell;

/**
 * The first look at the hosts. Its errors cannot be waived, because nothing can be planned without what they concern.
 */
record Survey(Site site, Map<String, Shell> shells, List<Finding> findings, boolean keysAreNew) {
    static Survey take(
            Request request,
            Connector connector,
            Artifacts artifacts,
            Parallel parallel,
            Clock clock,
            Reporter reporter)
            throws InterruptedException {
        Cluster cluster = request.cluster()
                .withNodes(request.cluster().nodes().stream()
                        .map(node -> node.is(Role.CONTROL_PLANE) ? node.reachedBy(connector.routed(node.ssh())) : node)
                        .toList());
        // The control plane and etcd are looked at even outside the limit: they hold the keys and the addresses.
        List<Node> nodes = cluster.nodes().stream()
                .filter(node -> request.hosts().contains(node.name()) || central(node))
                .toList();
        Connector.Connections connections =
                connector.connect(nodes.stream().map(Node::ssh).toList(), request.forks());
        List<Finding> findings = new CopyOnWriteArrayList<>(connections.findings());

        Map<String, Observations> seen = new ConcurrentHashMap<>();
        Map<String, HostFacts> facts = new ConcurrentHashMap<>();
        parallel.map(
                nodes,
                node -> attempt(node, findings, () -> {
                    Shell shell = connections.shells().get(node.name());
                    if (shell != null) {
                        Instant asked = clock.instant();
                        Observations answers = look(node, shell, reporter);
                        seen.put(node.name(), answers);
                        answers.get(HostFacts.probe(asked, clock.instant()))
                                .ignoringUnknown()
                                .ifPresent(host -> facts.put(node.name(), host));
                    }
                }));
        for (Finding twin : twins(nodes, request.hosts(), facts)) {
            findings.add(twin);
            seen.remove(twin.host());
            facts.remove(twin.host());
        }
        Map<String, Machine> machines = new LinkedHashMap<>();
        for (Node node : nodes) {
            Observations answers = seen.get(node.name());
            if (answers != null) {
                attempt(node, findings, () -> machines.put(node.name(), machine(node, answers, facts)));
            }
        }

        Map<String, String> addresses = new HashMap<>();
        for (Node node : cluster.nodes().stream().filter(Survey::central).toList()) {
            Optional<String> address = address(node, machines);
            addresses.put(node.name(), address.orElse(node.ssh().address()));
            if (address.isPresent() && !request.hosts().contains(node.name())) {
                findings.replaceAll(finding -> node.name().equals(finding.host()) ? outsideLimit(finding) : finding);
            }
        }
        Ownership ownership = Ownership.judge(
                machines.values(),
                machine -> seen.getOrDefault(machine.name(), Observations.NONE),
                cluster.with(Role.CONTROL_PLANE).stream().allMatch(node -> machines.containsKey(node.name())),
                clock);
        boolean explained = findings.stream().anyMatch(Finding::blocks);
        ownership.findings().stream()
                .filter(finding -> !(explained && finding.id().equals("control-plane-unreachable")))
                .forEach(findings::add);
        Site site = new Site(
                KeptSettings.of(cluster, machines.values(), findings::add),
                machines,
                request.hosts(),
                addresses,
                ownership.clusterId(),
                ownership.trust(),
                artifacts,
                clock,
                request.blueprint());
        return new Survey(KernelAge.sparingOldKernels(site), connections.shells(), findings, ownership.made());
    }

    /**
     * Where no control-plane host holds keys, the run would make new keys. Whether others rely on old ones then
     * shows only on the workers, so those outside the limit are looked at too. They are not leased, nor changed.
     *
     * @param remembered the state folder's cluster; without one, a worker that is not there yet is no obstacle
     */
    Survey beyondLimit(
            Request request, Connector connector, Optional<String> remembered, Parallel parallel, Reporter reporter)
            throws InterruptedException {
        List<Node> others = site.cluster().nodes().stream()
                .filter(node -> !request.hosts().contains(node.name()) && !central(node))
                .toList();
        if (others.isEmpty()
                || !request.procedure().founds()
                || !keysAreNew
                || findings.stream().anyMatch(Finding::blocks)) {
            return this;
        }
        Map<String, Shell> more = connector
                .connect(others.stream().map(Node::ssh).toList(), request.forks())
                .shells();
        Map<String, Observations> seen = new ConcurrentHashMap<>();
        parallel.map(
                others,
                node -> attempt(
                        node,
                        new ArrayList<>(),
                        () -> Optional.ofNullable(more.get(node.name()))
                                .ifPresent(shell -> seen.put(node.name(), look(node, shell, reporter)))));
        List<Finding> all = new ArrayList<>(findings);
        Ownership.outsideLimit(site, others, seen, remembered.filter(id -> !id.equals(site.clusterId())))
                .ifPresent(all::add);
        return new Survey(site, shells, all, true);
    }

    boolean knowsKeys() {
        return !site.with(Role.CONTROL_PLANE).isEmpty()
                && findings.stream()
                        .noneMatch(finding -> finding.blocks()
                                && (finding.host() == null || site.machines().containsKey(finding.host())));
    }

    Survey seenBy(Procedure procedure) {
        procedure.fetch(site, shells);
        Site adopted = procedure.adopt(site);
        return new Survey(adopted, shells, procedure.review(adopted, findings), keysAreNew);
    }

    /** Of two names for one system, the later one is at fault, unless only the earlier one is within the limit. */
    static List<Finding> twins(List<Node> nodes, Set<String> targets, Map<String, HostFacts> facts) {
        Map<String, HostFacts> distinct = new LinkedHashMap<>();
        List<Finding> findings = new ArrayList<>();
        for (Node node : nodes.stream()
                .sorted(Comparator.comparing(each -> targets.contains(each.name())))
                .toList()) {
            HostFacts host = facts.get(node.name());
            if (host == null) {
                continue;
            }
            Optional<String> twin = distinct.entrySet().stream()
                    .filter(other -> other.getValue().sameSystem(host))
                    .map(Map.Entry::getKey)
                    .findFirst();
            if (twin.isEmpty()) {
                distinct.put(node.name(), host);
                continue;
            }
            findings.add(
                    Finding.error("host-listed-twice", "two hosts are one machine")
                            .on(node.name())
                            .seen(node.name() + ", reached at " + node.ssh().address()
                                    + ", has the boot id, network namespace and addresses of " + twin.get())
                            .from(node.origins().getOrDefault("ansible_host", node.origin("")))
                            .fix(
                                    "correct ansible_host or ansible_port; to give a machine two roles, list one name in both groups"));
        }
        return findings;
    }

    private static boolean central(Node node) {
        return node.is(Role.CONTROL_PLANE) || node.is(Role.ETCD);
    }

    private static boolean attempt(Node node, List<Finding> findings, Runnable work) {
        try {
            work.run();
            return true;
        } catch (Failure failure) {
            failure.findings().forEach(finding -> findings.add(finding.on(node.name())));
            return false;
        }
    }

    private static Observations look(Node node, Shell shell, Reporter reporter) {
        List<Probe<?>> probes = new ArrayList<>(List.of(HostFacts.probe(), HostRecord.probe()));
        probes.addAll(Ownership.probes(node));
        probes.forEach(probe ->
                reporter.emit(new Event.Command(node.name(), probe.script().line(), true)));
        return new Batch(shell, node.binDir()).observe(probes);
    }

    private static Machine machine(Node node, Observations seen, Map<String, HostFacts> all) {
        HostFacts facts = Optional.ofNullable(all.get(node.name()))
                .or(() -> seen.known(HostFacts.probe(), "the host"))
                .orElseThrow();
        InitSystem init = InitSystem.named(facts.init())
                .orElseThrow(() -> new Failure(Finding.error(
                                "init-unsupported", "the host's init system is not one that provision can drive")
                        .seen("process 1 is " + facts.init() + " on " + facts.release())
                        .fix("use a host that boots with systemd or upstart; in a container, start /sbin/init")));
        List<String> readers = Stream.of("sha256sum", "base64", "stat")
                .filter(facts.missingTools()::contains)
                .toList();
        // Any other missing tool is left to preflight, so that the host gets the rest of its findings too.
        if (!readers.isEmpty()
                && Stream.concat(Stream.of(HostRecord.probe()), Ownership.probes(node).stream())
                        .anyMatch(probe -> seen.get(probe).isUnknown())) {
            throw new Failure(Finding.error("tool-missing", "the host lacks tools that provision needs to look at it")
                    .seen("not found: " + String.join(", ", readers))
                    .fix("install coreutils"));
        }
        Optional<HostRecord> record = seen.known(HostRecord.probe(), HostRecord.PATH);
        if (record.isPresent() && record.get().format() > HostRecord.FORMAT) {
            throw new Failure(Finding.error("host-format", "the host was set up by a newer provision")
                    .seen(HostRecord.PATH + " has format " + record.get().format() + "; this one reads up to "
                            + HostRecord.FORMAT)
                    .fix("update provision"));
        }
        Ownership.probes(node).forEach(probe -> seen.known(probe, "the cluster's keys"));
        List<HostFacts> others = all.entrySet().stream()
                .filter(other -> !other.getKey().equals(node.name()))
                .map(Map.Entry::getValue)
                .toList();
        return new Machine(node, facts, init, AddressChoice.choose(node, facts, record, others), record);
    }

    /** What the host says; if it is away, what the inventory says or the others remember. */
    private static Optional<String> address(Node node, Map<String, Machine> machines) {
        Stream<Optional<String>> remembered = machines.values().stream()
                .flatMap(machine -> machine.record().stream())
                .flatMap(record -> Stream.of(record.controlPlane(), record.etcd()))
                .map(group -> Optional.ofNullable(group.get(node.name())));
        return Stream.concat(
                        Stream.of(
                                Optional.ofNullable(machines.get(node.name())).map(Machine::accessIp),
                                Optional.ofNullable(node.accessIp()),
                                Optional.ofNullable(node.ip())),
                        remembered)
                .flatMap(Optional::stream)
                .findFirst();
    }

    private static Finding outsideLimit(Finding finding) {
        return finding.lowered(" (outside --limit: going on without it)");
    }
}
