package provision.stages;

import java.util.List;
import java.util.stream.Stream;
import provision.checks.BinariesRun;
import provision.checks.flags.ComponentFlags;
import provision.checks.flags.KubeletConfig;
import provision.cluster.Role;
import provision.components.Daemons;
import provision.components.node.Containerd;
import provision.plan.BinaryFile;
import provision.plan.Machine;
import provision.plan.Need;
import provision.plan.Site;
import provision.plan.Stage;
import provision.plan.StageSpec;
import provision.plan.Work;

/** Uploads the binaries that the host's roles need, and verifies them there. */
public final class BinariesStage {
    static final Stage STAGE = StageSpec.of(
                    "binaries",
                    "Uploads the binaries that the host's roles need, and verifies them there",
                    Role.ALL,
                    BinariesStage::work)

            // The control plane takes longest to start, so it gets the link first, and starts while the workers are
            // served.
            .needing(Need.sameHost("prepare"), Need.ended("binaries", Role.CONTROL_PLANE, Role.ETCD));

    private BinariesStage() {}

    private static Work work(Site site, Machine host) {
        return Work.NONE
                .want(site.binaries(host).stream()
                        .map(name -> live(site, host).contains(name)
                                ? BinaryFile.of(site, host, name)
                                        .adjusted(changes -> changes.stream()
                                                .filter(change -> change.creates()
                                                        || change.path().isEmpty())
                                                .toList())
                                : BinaryFile.of(site, host, name))
                        .toList())
                .and(onceInPlace(site, host));
    }

    /** The programs that take effect with no restart, such as runc. On a node that serves, they wait for its turn. */
    static List<String> live(Site site, Machine host) {
        return !RollingNode.hasServed(host)
                ? List.of()
                : Stream.concat(Stream.of(Containerd.DAEMON), Daemons.ofNetwork(site, host).stream())
                        .flatMap(daemon -> daemon.binaries().stream().filter(name -> !name.equals(daemon.name())))
                        .toList();
    }

    public static Work onceInPlace(Site site, Machine host) {
        return Work.NONE
                .want(Receipts.of(site, host))
                .inspect(observer -> BinariesRun.onHost(site, host, observer))
                .and(ComponentFlags.checked(site, host, Daemons.components(site, host)))
                .inspect(observer -> KubeletConfig.onHost("", site, host, observer));
    }
}
