package provision.upgrade;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import provision.artifacts.Release;
import provision.artifacts.Versions;
import provision.checks.ReleaseInUse;
import provision.cluster.Component;
import provision.cluster.Role;
import provision.components.node.Containerd;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;
import provision.kube.Version;
import provision.plan.Site;

/** Whether the way from the versions that run to the wanted ones keeps to the skew policies at every step. */
record Skew(Assessment assessment) {
    private static final String ID = "upgrade-skew";
    private static final String ETCD = Component.ETCD.binary();
    private static final String APISERVER = Component.APISERVER.binary();
    private static final String KUBELET = Component.KUBELET.binary();
    private static final List<String> CONTROLLERS =
            List.of(Component.CONTROLLER_MANAGER.binary(), Component.SCHEDULER.binary());
    private static final List<String> AGENTS = List.of(KUBELET, Component.KUBE_PROXY.binary());

    /** A service's version on a host. */
    private record Instance(String service, String host, Version version) {}

    List<Finding> findings() {
        List<Finding> findings = new ArrayList<>(unreadable());
        downgrade(List.of(ETCD), "etcd").ifPresent(findings::add);
        downgrade(
                        Stream.of(List.of(APISERVER), CONTROLLERS, AGENTS)
                                .flatMap(List::stream)
                                .toList(),
                        "Kubernetes")
                .ifPresent(findings::add);
        downgrade(List.of(Containerd.NAME), "containerd")
                .map(finding -> Finding.warning(ID, "containerd goes back to an earlier minor version")
                        .seen(finding.evidence())
                        .from(finding.from())
                        .fix("upstream does not test that way; if it then fails on a node, go forward again"))
                .ifPresent(findings::add);
        List<Finding> leaps = Stream.of(ETCD, APISERVER, Containerd.NAME)
                .flatMap(service -> leap(service).stream())
                .toList();
        findings.addAll(leaps);
        if (leaps.isEmpty()) {
            leftBehind(CONTROLLERS, 1).ifPresent(findings::add);
            leftBehind(AGENTS, 3).ifPresent(findings::add);
            ahead().ifPresent(findings::add);
        }
        return findings;
    }

    private List<Finding> unreadable() {
        return assessment.targeted().stream()
                .flatMap(standing -> Stream.of(ETCD, APISERVER, KUBELET)
                        .filter(service -> standing.outdated().contains(service)
                                && (standing.versions(service).isEmpty()
                                        || site().version(service, standing.host())
                                                .isEmpty()))
                        .map(service -> Finding.unknown(ID, "the old and the new " + service + " could not be compared")
                                .on(standing.host().name())
                                .seen("the " + (standing.versions(service).isEmpty() ? "installed" : "new")
                                        + " one does not state its version")
                                .fix("make sure that the new one is of the same minor version, or of the next")))
                .toList();
    }

    private Optional<Finding> downgrade(List<String> services, String product) {
        List<Instance> newer = running(services).stream()
                .filter(now -> wanted(List.of(now.service())).stream()
                        .anyMatch(
                                next -> next.host().equals(now.host()) && distance(next.version(), now.version()) > 0))
                .toList();
        return newest(wanted(services))
                .filter(any -> !newer.isEmpty())
                .map(target -> Finding.error(ID, product + " cannot go back to an earlier minor version")
                        .seen(describe(newer) + "\nthe inventory gives " + target)
                        .from(origin(services.get(0)))
                        .fix("go forward with " + minor(newest(newer).orElseThrow(), 0)
                                + "; the way back is `provision restore`, with a backup from before the upgrade"));
    }

    private Optional<Finding> leap(String service) {
        Release release = ReleaseInUse.holding(service);
        return newest(wanted(List.of(service))).flatMap(target -> {
            // Each node's containerd stands alone, so one outside the limit bars nothing.
            List<Instance> barred = running(List.of(service)).stream()
                    .filter(now ->
                            !service.equals(Containerd.NAME) || site().targets().contains(now.host()))
                    .filter(now -> ReleaseInUse.stopBetween(release, now.version(), target)
                            .isPresent())
                    .toList();
            return oldest(barred).map(from -> {
                String stop = ReleaseInUse.stopBetween(release, from, target).orElseThrow();
                Finding refusal = stop.startsWith(from.branch() + ".")
                        ? Finding.error(
                                "upgrade-etcd-patch",
                                service + " needs "
                                        + release.branches().of(from).leaves() + " or a later patch before it leaves "
                                        + from.branch())
                        : Finding.error(
                                ID,
                                service + " cannot go from " + from.branch() + " to " + target.branch()
                                        + " in one step");
                String edit = site().cluster().artifactsDir() == null
                        ? "set " + release.variable() + ": " + stop
                        : "put it in artifacts_dir";
                return refusal.seen(describe(barred) + "\nthe inventory gives " + target)
                        .from(origin(service))
                        .fix("upgrade to " + stop + " first: " + edit + "; that run names the step after it");
            });
        });
    }

    /** The apiservers go first, so this holds for the hosts within the limit too. */
    private Optional<Finding> leftBehind(List<String> services, int lag) {
        return newest(wanted(List.of(APISERVER))).flatMap(target -> {
            List<Instance> old = olderThan(target, lag, services);
            return oldest(old)
                    .map(any -> Finding.error(ID, "the new apiserver would be too far ahead of other services")
                            .seen(describe(old) + "\nkube-apiserver " + target + " works with " + minor(target, -lag)
                                    + " and newer")
                            .from(origin(APISERVER))
                            .fix("first upgrade those hosts to the version that the apiservers have now"));
        });
    }

    private Optional<Finding> ahead() {
        return newest(wanted(
                        Stream.concat(CONTROLLERS.stream(), AGENTS.stream()).toList()))
                .flatMap(target -> {
                    List<Instance> staying = olderThan(target, 0, List.of(APISERVER)).stream()
                            .filter(server -> !site().targets().contains(server.host()))
                            .toList();
                    return oldest(staying)
                            .map(any -> Finding.error(ID, "services would be newer than an apiserver outside --limit")
                                    .seen(describe(staying) + "\nthe hosts within the limit would get " + target)
                                    .fix("upgrade the whole control plane first, with --limit "
                                            + Role.CONTROL_PLANE.group()));
                });
    }

    private List<Instance> olderThan(Version target, int lag, List<String> services) {
        return running(services).stream()
                .filter(instance -> distance(instance.version(), target) > lag)
                .toList();
    }

    /** Of a worker outside the limit, only its Node tells. */
    private List<Instance> running(List<String> services) {
        Stream<Instance> asked = assessment.hosts().stream()
                .flatMap(standing -> services.stream()
                        .flatMap(service -> standing.versions(service).stream()
                                .map(version ->
                                        new Instance(service, standing.host().name(), version))));
        Stream<Instance> reported = assessment.nodes().stream()
                .filter(node -> services.contains(KUBELET))
                .filter(node -> assessment.hosts().stream()
                        .noneMatch(standing -> standing.host().node().nodeName().equals(node.name())))
                .flatMap(node ->
                        Assessment.kubeletVersion(node)
                                .map(version -> new Instance(KUBELET, node.name(), version))
                                .stream());
        return Stream.concat(asked, reported).toList();
    }

    private List<Instance> wanted(List<String> services) {
        return site().targeted().stream()
                .flatMap(host -> Standing.services(site(), host).stream()
                        .filter(services::contains)
                        .flatMap(
                                service -> site()
                                        .version(service, host)
                                        .map(version -> new Instance(service, host.name(), version))
                                        .stream()))
                .toList();
    }

    /** In minor versions; negative if the second is older. */
    private static int distance(Version from, Version to) {
        return (to.major() - from.major()) * 1000 + to.minor() - from.minor();
    }

    private static String minor(Version version, int offset) {
        return version.major() + "." + (version.minor() + offset);
    }

    private static Optional<Version> newest(List<Instance> instances) {
        return instances.stream().map(Instance::version).max(Comparator.naturalOrder());
    }

    private static Optional<Version> oldest(List<Instance> instances) {
        return instances.stream().map(Instance::version).min(Comparator.naturalOrder());
    }

    private static String describe(List<Instance> instances) {
        return instances.stream()
                .collect(Collectors.groupingBy(
                        instance -> instance.service() + " is " + instance.version(),
                        Collectors.mapping(Instance::host, Collectors.joining(", "))))
                .entrySet()
                .stream()
                .map(group -> group.getKey() + " on " + group.getValue())
                .sorted()
                .collect(Collectors.joining("\n"));
    }

    private @Nullable Origin origin(String service) {
        Origin version = site().cluster().origin(Versions.variable(service));
        return version == null ? site().cluster().origin("artifacts_dir") : version;
    }

    private Site site() {
        return assessment.site();
    }
}
