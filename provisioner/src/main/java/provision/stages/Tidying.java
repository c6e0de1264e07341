package provision.stages;

import java.util.ArrayList;
import java.util.List;
import provision.cluster.Role;
import provision.components.DaemonSettings;
import provision.components.Daemons;
import provision.components.FirewallRules;
import provision.components.Leftovers;
import provision.components.node.Haproxy;
import provision.components.node.Kubelet;
import provision.components.node.OwnImages;
import provision.host.Script;
import provision.plan.Machine;
import provision.plan.Resource;
import provision.plan.Site;
import provision.plan.Work;

/** Removes what we made and no longer want. It ends the last stage of each host, when its daemons have moved on. */
final class Tidying {
    private Tidying() {}

    /** @param role that of the stage at hand */
    static Work after(Role role, Site site, Machine host) {
        Role last = host.node().runsPods() ? Role.WORKER : host.is(Role.CONTROL_PLANE) ? Role.CONTROL_PLANE : Role.ETCD;
        if (role != last || host.facts().served().isEmpty()) {
            return Work.NONE;
        }
        List<Resource> resources = new ArrayList<>(
                List.of(Leftovers.listedBy("the set of our files", Script.of("leftovers", arguments(site, host)))));
        if (host.node().mending().manageFirewall()) {
            resources.add(OpenFirewall.outdated(FirewallRules.into(site, host)));
        }
        return Work.NONE.afterwards(Work.NONE.want(resources.stream()
                .map(resource -> OutdatedHost.excusing(site, host, resource))
                .toList()));
    }

    private static List<String> arguments(Site site, Machine host) {
        List<String> arguments = new ArrayList<>(site.binaries(host));
        arguments.addAll(List.of("etcdutl", "crictl", "pod-routes", "--"));
        Daemons.on(site, host).forEach(daemon -> arguments.addAll(daemon.inputs(site, host)));
        if (host.node().runsPods()) {
            arguments.addAll(List.of(
                    Haproxy.manifestPath(site, host),
                    DaemonSettings.wanted(site, host, Kubelet.DAEMON)
                            .get("resolv-conf")
                            .orElse("/")));
            OwnImages.manifestPath(site, host).ifPresent(arguments::add);
            Kubelet.configurationFiles(site, host).forEach(file -> arguments.add(file.name()));
        }
        return arguments;
    }
}
