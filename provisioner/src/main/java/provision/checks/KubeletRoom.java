package provision.checks;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.components.DaemonSettings;
import provision.components.node.Kubelet;
import provision.components.node.KubeletKeys;
import provision.diagnostic.Finding;
import provision.host.Fields;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.kube.Kubectl;
import provision.kube.Quantity;
import provision.plan.Check;
import provision.plan.Machine;
import provision.plan.Site;

/**
 * Holds the kubelet's reservations, eviction thresholds and pod limits against what the node has, and what its pods use.
 * What it already runs with is let be, so that nothing here keeps `up` from a repair.
 */
final class KubeletRoom implements Check {
    private static final String ID = "kubelet-capacity";
    private static final List<String> RESERVED = List.of("kube-reserved", "system-reserved");
    private static final List<String> EVICTION = List.of("eviction-hard", "eviction-soft");

    /** By the kubelet's name for a resource or a signal, the line of node-room.sh. */
    private static final Map<String, String> RESOURCES =
            new TreeMap<>(Map.of("cpu", "cpu", "memory", "memory", "ephemeral-storage", "nodefs", "pid", "pid"));

    private static final Map<String, String> SIGNALS = new TreeMap<>(Map.of(
            "memory.available",
            "memory",
            "pid.available",
            "pid",
            "nodefs.available",
            "nodefs",
            "nodefs.inodesFree",
            "nodefs-inodes",
            "imagefs.available",
            "imagefs",
            "imagefs.inodesFree",
            "imagefs-inodes"));

    /** A line for each pod that holds its place on a node: the node, then each container's requests. */
    private static final Probe<String> PODS = Kubectl.run(
                    "get",
                    "pods",
                    "--all-namespaces",
                    "--field-selector=spec.nodeName!=,status.phase!=Succeeded,status.phase!=Failed",
                    "--output=jsonpath={range .items[*]}{.spec.nodeName} {.spec.containers[*].resources.requests}{\"\\n\"}{end}")
            .within(Duration.ofMinutes(2));

    private static boolean concerns(Machine host) {
        return host.node().runsPods()
                && !Kubelet.DAEMON.usersSettings(host.node()).isEmpty();
    }

    private static Probe<Fields> room(Machine host) {
        return Probe.fields(Script.of(
                "node-room", Kubelet.rootDir(host.node()), host.node().runtime().root()));
    }

    @Override
    public List<Probe<?>> probes(Site site, Machine host) {
        return !concerns(host)
                ? List.of()
                : Stream.concat(Stream.of(room(host)), DaemonSettings.probes(host, Kubelet.DAEMON).stream())
                        .toList();
    }

    /** The pods are listed once, and only if a node that has some is to get new settings. */
    @Override
    public List<Round> rounds() {
        return List.of((site, seen) -> site.targeted().stream()
                .filter(host -> edited(site, host, host.answers(seen)))
                .limit(1)
                .collect(Collectors.toMap(Machine::name, host -> List.<Probe<?>>of(PODS))));
    }

    private static boolean edited(Site site, Machine host, Observations seen) {
        if (!concerns(host)
                || DaemonSettings.probes(host, Kubelet.DAEMON).stream()
                        .anyMatch(probe -> seen.get(probe).isUnknown())) {
            return false;
        }
        DaemonSettings wanted = DaemonSettings.wanted(site, host, Kubelet.DAEMON);
        return DaemonSettings.held(host, Kubelet.DAEMON, seen)
                .filter(held -> Stream.of(RESERVED, EVICTION, List.of("max-pods", "pods-per-core"))
                        .flatMap(List::stream)
                        .anyMatch(flag -> !held.items(flag).equals(wanted.items(flag))))
                .isPresent();
    }

    @Override
    public List<Finding> judgeTogether(Site site, Map<String, Observations> seen) {
        List<String> pods = seen.values().stream()
                .flatMap(answers -> answers.get(PODS).ignoringUnknown().stream())
                .flatMap(String::lines)
                .toList();
        return site.targeted().stream()
                .filter(host -> concerns(host) && seen.containsKey(host.name()))
                .flatMap(host -> host.answers(seen)
                        .get(room(host))
                        .fold(
                                room -> new Fit(
                                                host,
                                                room,
                                                DaemonSettings.wanted(site, host, Kubelet.DAEMON),
                                                DaemonSettings.held(host, Kubelet.DAEMON, host.answers(seen)),
                                                pods.stream()
                                                        .filter(line -> line.split(" ", 2)[0].equals(
                                                                host.node().nodeName()))
                                                        .toList())
                                        .findings(),
                                why -> Stream.of(
                                        HostReading.unknown(ID, "whether the kubelet's settings fit the node", why)))
                        .map(finding -> finding.on(host.name())
                                .from(KubeletKeys.origin(host.node(), finding.message() + finding.evidence()))))
                .toList();
    }

    /** One node's settings, old and new, with what it has. */
    private record Fit(
            Machine host, Fields room, DaemonSettings wanted, Optional<DaemonSettings> held, List<String> pods) {
        Stream<Finding> findings() {
            return Stream.of(
                            RESOURCES.keySet().stream().map(this::reservation),
                            EVICTION.stream()
                                    .flatMap(flag -> SIGNALS.keySet().stream().map(signal -> threshold(flag, signal))),
                            Stream.of(podLimit(), processLimit(), staticPolicy()))
                    .flatMap(part -> part)
                    .flatMap(Optional::stream);
        }

        private double measured(String line, int word) {
            return Double.parseDouble(room.one(line).split(" ", -1)[word]);
        }

        private double reserved(DaemonSettings settings, String resource) {
            return RESERVED.stream()
                    .mapToDouble(flag -> settings.entry(flag, resource)
                            .flatMap(Quantity::parse)
                            .orElse(0.0))
                    .sum();
        }

        private double limit(DaemonSettings settings, String flag, String signal) {
            double total = measured(Objects.requireNonNull(SIGNALS.get(signal)), 0);
            return settings.entry(flag, signal)
                    .flatMap(text -> Quantity.threshold(text, total))
                    .orElse(0.0);
        }

        /** The kubelet takes the hard threshold off what pods may have, too. */
        private double withheld(DaemonSettings settings, String resource) {
            return reserved(settings, resource)
                    + (resource.equals("memory") ? limit(settings, "eviction-hard", "memory.available") : 0);
        }

        private Optional<Finding> reservation(String resource) {
            double total = measured(Objects.requireNonNull(RESOURCES.get(resource)), 0);
            double withheld = withheld(wanted, resource);
            double requested = pods.stream()
                    .flatMap(line -> Pattern.compile("\"" + resource + "\":\"([^\"]+)")
                            .matcher(line)
                            .results())
                    .mapToDouble(request -> Quantity.parse(request.group(1)).orElse(0.0))
                    .sum();
            if (withheld == 0
                    || total == 0
                    || withheld + requested < total
                    || held.filter(old -> withheld(old, resource) >= withheld).isPresent()) {
                return Optional.empty();
            }
            return Optional.of(Finding.error(
                            ID,
                            withheld >= total
                                    ? "more " + resource
                                            + " is reserved than the node has, so the kubelet would not start"
                                    : "the reservations leave less " + resource
                                            + " than the node's pods request, so the kubelet would end some")
                    .seen("reserved: " + amount(resource, withheld) + " of " + amount(resource, total)
                            + (requested > 0 ? "; its pods request " + amount(resource, requested) : ""))
                    .fix("lower kubeReserved, systemReserved or evictionHard"
                            + (withheld >= total ? "" : ", or move pods off the node first")));
        }

        /** On a new node {@link HostStorage} judges the disks, with the room that an install takes. */
        private Optional<Finding> threshold(String flag, String signal) {
            String line = Objects.requireNonNull(SIGNALS.get(signal));
            double limit = limit(wanted, flag, signal);
            if (limit <= measured(line, 1)
                    || measured(line, 0) == 0
                    || held.map(old -> limit(old, flag, signal) >= limit)
                            .orElse(line.contains("fs") && flag.endsWith("hard"))) {
                return Optional.empty();
            }
            return Optional.of(Finding.error(
                            ID,
                            "the eviction threshold " + signal
                                    + " is above what the node has free, so every pod would be evicted")
                    .seen(signal + " is " + wanted.entry(flag, signal).orElse("") + ", or " + amount(line, limit) + "; "
                            + amount(line, measured(line, 1)) + " of " + amount(line, measured(line, 0)) + " are free")
                    .fix("a threshold is what must stay free, as in 10%, and not what may be used: lower it"));
        }

        private Optional<Finding> podLimit() {
            double most = mostPods(wanted);
            return most >= pods.size()
                            || held.filter(old -> mostPods(old) <= most).isPresent()
                    ? Optional.empty()
                    : Optional.of(Finding.error(
                                    ID, "the node has more pods than the new limit, so the kubelet would end some")
                            .seen("it has " + pods.size() + "; the limit would be " + (long) most)
                            .fix("raise maxPods or podsPerCore, or move pods off the node first"));
        }

        private Optional<Finding> processLimit() {
            Function<DaemonSettings, Double> limit = settings -> settings.get("pod-max-pids")
                    .flatMap(Quantity::parse)
                    .filter(value -> value > 0)
                    .orElse(Double.MAX_VALUE);
            double most = limit.apply(wanted);
            double used = measured("busiest-pod", 0);
            return most > used || held.filter(old -> limit.apply(old) <= most).isPresent()
                    ? Optional.empty()
                    : Optional.of(Finding.error(
                                    ID,
                                    "a pod on the node needs more processes than the new limit, and would fail when it is next made")
                            .seen("it has " + (long) used + " processes and threads; the limit would be " + (long) most)
                            .fix("raise podPidsLimit"));
        }

        /** To the kubelet, 0 means the default. */
        private double mostPods(DaemonSettings settings) {
            Function<String, Optional<Double>> number =
                    flag -> settings.get(flag).flatMap(Quantity::parse).filter(value -> value > 0);
            return Math.min(
                    number.apply("max-pods").orElse(110.0),
                    number.apply("pods-per-core")
                            .map(each -> each * measured("cpu", 0))
                            .orElse(Double.MAX_VALUE));
        }

        private Optional<Finding> staticPolicy() {
            return !wanted.items("cpu-manager-policy").contains("static")
                            || reserved(wanted, "cpu") > 0
                            || !wanted.items("reserved-cpus").isEmpty()
                    ? Optional.empty()
                    : Optional.of(Finding.error(
                                    ID,
                                    "the static CPU policy needs some CPU to be reserved, or the kubelet does not start")
                            .seen("cpuManagerPolicy is static, and no CPU is reserved")
                            .fix("add cpu to kubeReserved or systemReserved, or set reservedSystemCPUs"));
        }

        private static String amount(String kind, double value) {
            return kind.matches("memory|ephemeral-storage|(node|image)fs")
                    ? HostReading.size((long) value)
                    : BigDecimal.valueOf(Math.round(value * 1000), 3)
                            .stripTrailingZeros()
                            .toPlainString();
        }
    }
}
