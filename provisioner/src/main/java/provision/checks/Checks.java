package provision.checks;

import java.util.List;
import java.util.stream.Stream;
import provision.addons.DormantPolicies;
import provision.addons.Rehearsal;
import provision.checks.flags.ComponentFlags;
import provision.checks.flags.ContainerdConfig;
import provision.checks.flags.KubeletConfig;
import provision.checks.flags.RunningSettings;
import provision.components.node.WayToApi;
import provision.plan.Check;

/** The checks of preflight. */
public final class Checks {
    private Checks() {}

    public static List<Check> preflight() {
        return Stream.of(
                        host(),
                        binaries(),
                        leftovers(),
                        network(),
                        List.of(
                                new RunningCluster(),
                                new EncryptionKeys(),
                                new EtcdMembership(),
                                new VersionChange(),
                                new PlaybookInUse()),
                        settings())
                .<Check>flatMap(List::stream)
                .toList();
    }

    /** What {@code status} proves once the stages have been looked at. */
    public static List<Check> function() {
        return List.of(
                new NodeRoom(),
                new Admission(),
                new ApiExtensions(),
                new Scheduling(),
                new SystemPods(),
                new ServicePath());
    }

    private static List<Check> settings() {
        return List.of(
                new ComponentFlags(),
                new KubeletConfig(),
                new ContainerdConfig(),
                new RegistryLogins(),
                new KubeletPeers(),
                new NameServers(),
                new KubeletRoom(),
                new RunningSettings(),
                new EncryptionChange(),
                new EtcdQuota(),
                new TaintEvictions(),
                new Rehearsal(),
                new DormantPolicies());
    }

    static List<Check> host() {
        return List.of(
                new HostTools(),
                new HostCapacity(),
                new HostStorage(),
                new HostDiskSpeed(),
                new HostClocks(),
                new HostIdentity(),
                new HostKernel(),
                new SparedHosts(),
                new HostCgroups(),
                new HostSysctls(),
                new HostDemands(false),
                new HostResolver(),
                new HostSelinux(),
                new HostFapolicyd(),
                new HostFirewall(),
                new InventoryLines(List.of(
                        new HostTools(), new HostStorage(), new HostKernel(), new HostSelinux(), new HostFirewall())));
    }

    static List<Check> binaries() {
        return List.of(
                new ArtifactsPresent(),
                new BinaryChecksums(),
                new BinaryFit(),
                new BinaryVersions(),
                new VersionSkew(),
                new VersionLife());
    }

    static List<Check> leftovers() {
        return List.of(
                new PortsFree(),
                new ForeignServices(),
                new RuntimeSettings(),
                new EtcdLeftovers(),
                new CniLeftovers(),
                new UnfinishedRestore(),
                new UnfinishedRotation());
    }

    static List<Check> network() {
        return List.of(
                new RouteOverlap(),
                new NodeLinks(),
                new IptablesBackEnds(),
                new ForwardRules(),
                new OpenPaths(),
                new WayToApi(),
                new FloatingAddress(),
                new AddressPools(),
                new AddOnKernel());
    }
}
