package provision.plan;

import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import provision.artifacts.Artifacts;
import provision.artifacts.Binary;
import provision.artifacts.Image;
import provision.cluster.AddOnSettings;
import provision.cluster.Cluster;
import provision.cluster.ContainerRuntime;
import provision.cluster.Network;
import provision.cluster.Node;
import provision.cluster.Role;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.host.HostRecord;
import provision.kube.Version;

/**
 * Everything that stages and checks reason about.
 *
 * @param machines the hosts that were reached, in inventory order: those within the limit, the control plane and etcd
 * @param targets the names of the hosts within {@code --limit}, which alone may be changed
 * @param addresses the address that peers use, for every control-plane and etcd host, reached or not
 */
public record Site(
        Cluster cluster,
        Map<String, Machine> machines,
        Set<String> targets,
        Map<String, String> addresses,
        String clusterId,
        Trust trust,
        Artifacts artifacts,
        Clock clock,
        Blueprint blueprint) {

    /** Which kernels are too old depends on the version of Kubernetes, which may be known only now. */
    public Site using(Artifacts others) {
        return KernelAge.sparingOldKernels(
                new Site(cluster, machines, targets, addresses, clusterId, trust, others, clock, blueprint));
    }

    public Site withCluster(Cluster other) {
        return new Site(other, machines, targets, addresses, clusterId, trust, artifacts, clock, blueprint);
    }

    public Site withBlueprint(Blueprint other) {
        return new Site(cluster, machines, targets, addresses, clusterId, trust, artifacts, clock, other);
    }

    public Site withHosts(Map<String, Machine> reached, Set<String> within) {
        return new Site(cluster, reached, within, addresses, clusterId, trust, artifacts, clock, blueprint);
    }

    public Site withIdentity(String id, Trust keys) {
        return new Site(cluster, machines, targets, addresses, id, keys, artifacts, clock, blueprint);
    }

    public PodNetwork podNetwork() {
        return blueprint.network();
    }

    public List<Installable> parts(Machine host) {
        return blueprint.on(cluster, host.node());
    }

    public Footprint footprint(Machine host) {
        return parts(host).stream().map(part -> part.footprint(this, host)).reduce(Footprint.NONE, Footprint::and);
    }

    public List<String> binaries(Machine host) {
        return blueprint.binaries(cluster, host.node());
    }

    public List<String> images(Machine host) {
        return blueprint.images(cluster, host.node());
    }

    public List<String> documents(Machine host) {
        return blueprint.documents(cluster, host.node());
    }

    public Network network() {
        return cluster.network();
    }

    public String address(Node node) {
        return Objects.requireNonNull(addresses.get(node.name()), node.name());
    }

    public List<Machine> with(Role role) {
        return machines.values().stream().filter(machine -> machine.is(role)).toList();
    }

    /** The same findings, where those of a host that was not reached no longer stop the run. */
    public List<Finding> excusingAbsent(List<Finding> findings) {
        return findings.stream()
                .map(finding -> finding.host() == null || machines.containsKey(finding.host())
                        ? finding
                        : finding.lowered(" (going on without it)"))
                .toList();
    }

    /** The reached hosts that were set up for this cluster. */
    public List<Machine> members() {
        return machines.values().stream()
                .filter(machine -> machine.record()
                        .filter(record -> record.clusterId().equals(clusterId))
                        .isPresent())
                .toList();
    }

    /** Whether no host has been set up yet, so that there is nothing to lose. */
    public boolean isNew() {
        return machines.values().stream().allMatch(machine -> machine.record().isEmpty());
    }

    /** The reached hosts within the limit. */
    public List<Machine> targeted() {
        return machines.values().stream()
                .filter(machine -> targets.contains(machine.name()))
                .toList();
    }

    public Optional<Binary> binary(String name, Machine host) {
        return artifacts.binary(name, host.facts().arch());
    }

    public Binary requireBinary(String name, Machine host) {
        return binary(name, host).orElseThrow(() -> missing(name));
    }

    public Image requireImage(String role, Machine host) {
        return artifacts.image(role, host.facts().arch()).orElseThrow(() -> missing("the " + role + " image"));
    }

    /** The name under which containerd will know an image. */
    public String imageName(String role, Machine host) {
        List<String> references = requireImage(role, host).references();
        return references.stream()
                .filter(name -> name.contains("/" + role + ":"))
                .findFirst()
                .orElse(references.get(0));
    }

    private static Failure missing(String what) {
        return new Failure(
                Finding.error("artifact-missing", what + " is not on this machine")
                        .fix(
                                "put it in artifacts_dir, or where that is not set run `provision fetch`; `provision preflight` lists all that is missing"));
    }

    /** The version of the binary that this host is to run. */
    public Optional<Version> version(String name, Machine host) {
        return binary(name, host).flatMap(Binary::version).flatMap(Version::find);
    }

    /** What a host is to remember of this cluster. */
    public HostRecord record(Machine host) {
        Map<String, String> settings = new TreeMap<>(network().fixed());
        settings.putAll(podNetwork().settings());
        if (cluster.hasEnforcer()) {
            settings.put(AddOnSettings.ENFORCEMENT, "true");
        }
        if (host.is(Role.ETCD)) {
            settings.put("etcd_data_dir", host.node().etcdDataDir());
        }
        ContainerRuntime runtime = host.node().runtime();
        if (!runtime.root().equals(ContainerRuntime.USUAL_ROOT) && host.node().runsPods()) {
            settings.put("containerd_storage_dir", runtime.root());
        }
        if (!runtime.snapshotter().equals(ContainerRuntime.USUAL_SNAPSHOTTER)
                && host.node().runsPods()) {
            settings.put("containerd_snapshotter", runtime.snapshotter());
        }
        return new HostRecord(
                HostRecord.FORMAT,
                clusterId,
                host.node().nodeName(),
                host.ip(),
                settings,
                addresses(Role.ETCD),
                addresses(Role.CONTROL_PLANE));
    }

    public Map<String, String> addresses(Role role) {
        Map<String, String> group = new TreeMap<>();
        cluster.with(role).forEach(node -> group.put(node.name(), address(node)));
        return group;
    }
}
