package provision.checks;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.cluster.Role;
import provision.components.node.Containerd;
import provision.diagnostic.Finding;
import provision.diagnostic.Severity;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.kube.Version;
import provision.plan.Check;
import provision.plan.Machine;
import provision.plan.Site;

/** The components are of supported versions, and as close to each other as Kubernetes' skew policy demands. */
final class VersionSkew implements Check {
    private static final String ID = "version-skew";
    private static final String UNSUPPORTED = "version-unsupported";
    private static final String APISERVER = "kube-apiserver";
    /** How many minor versions each may be behind an apiserver. */
    private static final Map<String, Integer> LAG = Map.of(
            APISERVER,
            1,
            "kube-controller-manager",
            1,
            "kube-scheduler",
            1,
            "kubelet",
            3,
            "kube-proxy",
            3,
            "kubectl",
            1);

    @Override
    public List<Probe<?>> probes(Site site, Machine host) {
        return joinsUntouchedCluster(site) && host.node().runsPods() ? List.of(installed()) : List.of();
    }

    @Override
    public List<Finding> judge(Site site, Machine host, Observations seen) {
        List<Finding> findings = new ArrayList<>();
        Map<Version, List<Offered>> releases = new TreeMap<>();
        List<Offered> silent = new ArrayList<>();
        for (Offered offered : Offered.to(site, host)) {
            if (LAG.containsKey(offered.name()) && offered.isProgram()) {
                site.version(offered.name(), host)
                        .map(version -> releases.computeIfAbsent(version, key -> new ArrayList<>()))
                        .orElse(silent)
                        .add(offered);
            }
        }
        if (!silent.isEmpty()) {
            findings.add(
                    Finding.unknown(ID, "the versions of the components could not be compared")
                            .seen("no version could be read from " + Offered.names(silent))
                            .fix(
                                    "use builds that state their version, as Kubernetes' own make does and a plain `go build` does not"));
        }
        Set<Version> servers = servers(site, seen);
        if (joinsUntouchedCluster(site) && !releases.isEmpty() && servers.isEmpty()) {
            findings.add(Finding.unknown(ID, "the version of the cluster's apiserver could not be found out")
                    .seen(seen.get(installed()).reason())
                    .fix("include a control-plane host in --limit"));
        }
        releases.forEach((version, binaries) -> {
            support(version, binaries).ifPresent(findings::add);
            servers.forEach(server ->
                    binaries.forEach(offered -> skew(offered, version, server).ifPresent(findings::add)));
        });
        tooOld(site, host, "etcd", 3, 4, "before 3.4 etcdctl speaks the v2 API, which Kubernetes does not use")
                .ifPresent(findings::add);
        if (host.facts().arch().equals("arm64")) {
            tooOld(site, host, "etcd", 3, 5, "before 3.5 etcd exits on arm64").ifPresent(findings::add);
        }
        tooOld(site, host, Containerd.NAME, 1, 6, "the kubelet speaks only CRI v1, which came with 1.6")
                .ifPresent(findings::add);
        outgrownRuntime(site, host).ifPresent(findings::add);
        return findings;
    }

    private static Optional<Finding> outgrownRuntime(Site site, Machine host) {
        return site.version("kubelet", host)
                .filter(kubelet -> host.node().runsPods() && kubelet.atLeast(1, 38))
                .flatMap(kubelet -> site.version(Containerd.NAME, host)
                        .filter(runtime -> !runtime.atLeast(2, 0))
                        .map(runtime -> Finding.error(ID, "containerd is too old for the kubelet")
                                .seen("containerd is " + runtime + " and the kubelet " + kubelet
                                        + "; Kubernetes 1.37 is the last to support containerd 1")
                                .fix("use containerd 2.0 or newer")));
    }

    /** The control plane then keeps the binaries that it has, whatever {@code artifacts_dir} holds by now. */
    private static boolean joinsUntouchedCluster(Site site) {
        return site.targeted().stream().noneMatch(host -> host.is(Role.CONTROL_PLANE))
                && site.with(Role.CONTROL_PLANE).stream()
                        .anyMatch(host -> host.facts().served().contains(APISERVER));
    }

    private static Probe<String> installed() {
        // Spelt unlike the question that the host at hand is asked, since equal scripts share one answer.
        return Probe.text(Script.of("run", APISERVER, "--version=true")).viaApi();
    }

    private static Set<Version> servers(Site site, Observations seen) {
        Stream<Version> versions = joinsUntouchedCluster(site)
                ? seen.get(installed()).ignoringUnknown().flatMap(Version::find).stream()
                : site.with(Role.CONTROL_PLANE).stream().flatMap(server -> site.version(APISERVER, server).stream());
        return versions.collect(Collectors.toCollection(TreeSet::new));
    }

    private static Optional<Finding> support(Version version, List<Offered> binaries) {
        List<Offered> daemons = binaries.stream()
                .filter(offered -> !offered.name().equals("kubectl"))
                .toList();
        NavigableMap<Version, ?> known =
                ReleaseInUse.holding(APISERVER).branches().byMinor();
        if (daemons.isEmpty() || known.keySet().stream().anyMatch(version::sameMinor)) {
            return Optional.empty();
        }
        String range = known.firstKey().branch() + " to " + known.lastKey().branch();
        Finding finding = version.compareTo(known.firstKey()) > 0
                ? Finding.warning(UNSUPPORTED, "Kubernetes " + version + " is newer than any that provision knows")
                        .fix("go on, and the binaries will still judge their own flags; or use a release from " + range)
                : Finding.error(UNSUPPORTED, "Kubernetes " + version + " is older than provision supports")
                        .fix("use the binaries of a release from " + range);
        return Optional.of(finding.seen(version + ": " + Offered.names(daemons))
                .from(daemons.get(0).origin()));
    }

    private static Optional<Finding> skew(Offered offered, Version version, Version server) {
        String name = offered.name();
        int oldest = server.minor() - LAG.getOrDefault(name, 0);
        int newest = server.minor() + (name.equals("kubectl") || name.equals(APISERVER) ? 1 : 0);
        if (version.major() == server.major() && version.minor() >= oldest && version.minor() <= newest) {
            return Optional.empty();
        }
        String headline = name + " is too " + (version.compareTo(server) > 0 ? "new" : "old") + " for the apiserver";
        return Optional.of(Finding.of(ID, name.equals("kubectl") ? Severity.WARNING : Severity.ERROR, headline)
                .seen(offered.binary().path() + " is " + version + "; kube-apiserver " + server + " works with 1."
                        + oldest + " to 1." + newest)
                .from(offered.origin())
                .fix("use " + name + " " + server));
    }

    private static Optional<Finding> tooOld(Site site, Machine host, String name, int major, int minor, String reason) {
        return Offered.to(site, host).stream()
                .filter(offered -> offered.name().equals(name))
                .findFirst()
                .flatMap(offered -> site.version(name, host)
                        .filter(version -> !version.atLeast(major, minor))
                        .map(version -> Finding.error(
                                        UNSUPPORTED, name + " " + version + " is older than provision supports")
                                .seen(offered.binary().path() + " is " + version + "; " + reason)
                                .from(offered.origin())
                                .fix("use " + name + " " + major + "." + minor + " or newer")));
    }
}
