package provision.stages;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import provision.checks.BinariesRun;
import provision.checks.flags.ComponentFlags;
import provision.checks.flags.KubeletConfig;
import provision.cluster.Role;
import provision.components.Daemon;
import provision.components.Daemons;
import provision.components.controlplane.ApiServer;
import provision.components.controlplane.Controllers;
import provision.components.etcd.Etcd;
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
    private static final String NAME = "binaries";

    static final Stage STAGE = StageSpec.of(
                    NAME,
                    "Uploads the binaries that the host's roles need, and verifies them there",
                    Role.ALL,
                    BinariesStage::work)

            // The control plane takes longest to start, so it gets the link first, and starts while the workers are
            // served.
            .needing(Need.sameHost("prepare"), Need.ended(NAME, Role.CONTROL_PLANE, Role.ETCD));

    private BinariesStage() {}

    /** The stages that begin once their own programs are there and run: in a new cluster, which has nothing to lose. */
    private static Map<String, List<String>> ahead(Site site, Machine host) {
        Map<String, List<String>> stages = new LinkedHashMap<>();
        if (site.isNew()) {
            if (host.is(Role.ETCD)) {
                stages.put(EtcdStage.STAGE.name(), Etcd.DAEMON.binaries());
            }
            if (host.is(Role.CONTROL_PLANE)) {
                stages.put(
                        ControlPlaneStage.STAGE.name(),
                        Stream.<Daemon>of(ApiServer.DAEMON, Controllers.MANAGER, Controllers.SCHEDULER)
                                .flatMap(daemon -> daemon.binaries().stream())
                                .toList());
            }
            if (host.is(Role.ETCD) || host.is(Role.CONTROL_PLANE)) {
                // The workers' turn at the link.
                stages.put(NAME, List.of());
            }
            if (host.node().runsPods()) {
                stages.put(RuntimeStage.STAGE.name(), Containerd.DAEMON.binaries());
            }
        }
        return stages;
    }

    private static Work work(Site site, Machine host) {
        Work work = Work.NONE;
        List<String> rest = new ArrayList<>(site.binaries(host));
        for (Map.Entry<String, List<String>> stage : ahead(site, host).entrySet()) {
            List<String> names = stage.getValue();
            rest.removeAll(names);
            if (!names.isEmpty()) {
                work = work.want(names.stream()
                                .map(name -> BinaryFile.of(site, host, name))
                                .toList())
                        .inspect(observer -> BinariesRun.at(host::binary, names, site, host, observer));
            }
            work = work.act("", context -> context.release(stage.getKey()));
        }
        return work.want(rest.stream()
                        .map(name -> live(site, host).contains(name)
                                ? BinaryFile.of(site, host, name)
                                        .adjusted(changes -> changes.stream()
                                                .filter(change -> change.creates()
                                                        || change.path().isEmpty())
                                                .toList())
                                : BinaryFile.of(site, host, name))
                        .toList())
                .and(onceInPlace(site, host))
                .want(OperatorTools.on(site, host));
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
