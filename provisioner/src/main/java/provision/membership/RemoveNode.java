package provision.membership;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import provision.checks.EtcdSplit;
import provision.checks.Membership;
import provision.checks.UnfinishedRestore;
import provision.cluster.Cluster;
import provision.cluster.Node;
import provision.cluster.Role;
import provision.diagnostic.Finding;
import provision.plan.Check;
import provision.plan.Machine;
import provision.plan.Need;
import provision.plan.Procedure;
import provision.plan.Site;
import provision.plan.Stage;
import provision.plan.StageSpec;
import provision.reset.Wipe;

/** Takes one host out of the cluster, whether it is alive or dead, and whether or not the inventory still lists it. */
public final class RemoveNode implements Procedure {
    private final Leaver leaver;
    private volatile @Nullable Departure departure;

    public RemoveNode(String host, Cluster cluster) {
        this.leaver = Leaver.named(host, cluster);
    }

    /** The inventory's name for the host, if it lists it. */
    public Optional<String> listed() {
        return leaver.listed().map(Node::name);
    }

    @Override
    public String name() {
        return "remove-node";
    }

    @Override
    public Binaries binaries() {
        return Binaries.NONE;
    }

    @Override
    public List<Check> preflight(List<Check> usual) {
        return List.of(new UnfinishedRestore(), new RemovalCheck(leaver, found -> departure = found));
    }

    /** Neither another machine than the one named is wiped, nor one side of a split, whose data may be the only copy. */
    @Override
    public boolean mends(Site site, Finding finding) {
        return leaver.name().equalsIgnoreCase(finding.host())
                && !Set.of(EtcdSplit.ID, Membership.MISNAMED).contains(finding.id());
    }

    @Override
    public List<Stage> stages(List<Stage> playbook) {
        return List.of(
                StageSpec.of(
                        "drain",
                        "Points the admin kubeconfig at the other hosts, and evicts this one's pods",
                        Set.of(),
                        (site, host) -> removal(site).drain(host)),
                StageSpec.of(
                                "leave-etcd",
                                "Removes the host's etcd member",
                                Set.of(),
                                (site, host) -> removal(site).leaveEtcd())
                        .needing(Need.listed("drain", Set.of())),
                StageSpec.of("wipe", "Removes what provision installed on the host", Role.ALL, Wipe::of)
                        .on(node -> node.name().equals(leaver.name()))
                        .needing(Need.listed("leave-etcd", Set.of())),
                StageSpec.of(
                                "forget",
                                "Waits for the apiserver's endpoint to go, and deletes the Node",
                                Set.of(),
                                (site, host) -> removal(site).forget(host))
                        // There may be no host to wipe.
                        .needing(Need.listed("leave-etcd", Set.of()), Need.listed("wipe", Set.of())));
    }

    private Removal removal(Site site) {
        return new Removal(site, leaver, Objects.requireNonNull(departure, "preflight has not run"));
    }

    /** The host comes last, so that the work goes through those that stay. One of another cluster is left alone. */
    @Override
    public Site adopt(Site surveyed) {
        Map<String, Machine> machines = new LinkedHashMap<>(surveyed.machines());
        Machine own = machines.remove(leaver.name());
        if (own != null
                && own.record()
                        .map(record -> record.clusterId().equals(surveyed.clusterId()))
                        .orElse(true)) {
            machines.put(own.name(), own);
        }
        return surveyed.withHosts(
                machines,
                surveyed.targets().stream().filter(machines::containsKey).collect(Collectors.toSet()));
    }

    /** Hosts that are away do not stop it: the check says whether enough of the others are left. */
    @Override
    public List<Finding> review(Site site, List<Finding> surveyed) {
        if (leaver.is(Role.CONTROL_PLANE)
                && site.cluster().with(Role.CONTROL_PLANE).size() == 1) {
            return Stream.concat(surveyed.stream(), Stream.of(last())).toList();
        }
        if (leaver.others(site, Role.CONTROL_PLANE).isEmpty()) {
            return surveyed;
        }
        return surveyed.stream()
                .map(finding -> finding.blocks() && dispensable(site, finding.host()) ? goingOn(finding) : finding)
                .toList();
    }

    private boolean dispensable(Site site, @Nullable String host) {
        return host != null && (host.equals(leaver.name()) || !site.machines().containsKey(host));
    }

    private static Finding goingOn(Finding finding) {
        return finding.lowered(" (going on without it)")
                .fix("nothing, if the host is gone for good; otherwise: " + finding.fix());
    }

    private Finding last() {
        return Finding.error("last-host", "this is the last control-plane host")
                .on(leaver.name())
                .seen("kube_control_plane lists no other")
                .fix(
                        "add another with `up` first; to end the whole cluster, take a `provision backup` and run `provision reset`");
    }

    @Override
    public Optional<String> question(Site site, List<Finding> preflight) {
        Departure found = removal(site).departure();
        List<String> steps = new ArrayList<>();
        found.node()
                .ifPresent(node -> steps.add(
                        found.running()
                                ? "its pods are evicted, and its Node is deleted"
                                : "its Node and pods are deleted without waiting, so the host must really be off"));
        found.member().ifPresent(member -> steps.add("its etcd member is removed"));
        leaver.machine(site)
                .ifPresent(host -> steps.add("all that provision installed on it is deleted, with its keys and data"));
        return steps.isEmpty()
                ? Optional.empty()
                : Optional.of("This removes " + leaver.name() + " from the cluster: " + String.join("; ", steps) + ".");
    }
}
