package provision.stages;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import provision.checks.PlaybookInUse;
import provision.cluster.Node;
import provision.cluster.Role;
import provision.components.FirewallRules;
import provision.components.Kernel;
import provision.diagnostic.Finding;
import provision.host.HostRecord;
import provision.host.Probe;
import provision.host.Script;
import provision.kube.Layout;
import provision.plan.Change;
import provision.plan.Expectation;
import provision.plan.Machine;
import provision.plan.Need;
import provision.plan.Resource;
import provision.plan.Site;
import provision.plan.Stage;
import provision.plan.StageSpec;
import provision.plan.TextFile;
import provision.plan.Work;

/** Claims the host for the cluster, and sets its kernel up for pods. */
final class PrepareStage {
    static final Stage STAGE = StageSpec.of(
                    "prepare",
                    "Claims the host for the cluster, fixes what the inventory allows, and sets the kernel up for pods",
                    Role.ALL,
                    PrepareStage::work)

            // Every run reads the control plane, so a run limited to other hosts still finds the cluster's id.
            .needing(Need.any("prepare", Role.CONTROL_PLANE));

    private PrepareStage() {}

    private static Work work(Site site, Machine host) {
        Node.Mending mending = host.node().mending();
        Work work = OutdatedHost.notice(site, host);
        // First, because even writing a file takes some of these tools.
        if (mending.installPackages()) {
            work = work.want(Packages.ofTools(site, host));
            if (host.node().runsPods() && !host.facts().container()) {
                work = work.want(Packages.ofModules(site, host));
            }
        }
        work = work.want(
                TextFile.of(HostRecord.PATH, site.record(host).render()),
                OutdatedHost.excusing(site, host, OwnedPaths.of(site, host)));
        work = work.want(PlaybookInUse.remembered(site, host));
        if (host.facts().midRollout()) {
            work = work.watch(Expectation.finding("the node's turn", List.of(unfinished())));
        }
        for (Map.Entry<String, String> file : host.init().sharedFiles().entrySet()) {
            work = work.want(TextFile.of(file.getKey(), file.getValue()));
        }
        if (mending.selinuxState() != null) {
            work = work.want(new SelinuxMode(mending.selinuxState()));
        }
        if (mending.manageFirewall()) {
            work = work.want(OutdatedHost.excusing(site, host, new OpenFirewall(FirewallRules.into(site, host))));
        }
        return host.node().runsPods()
                ? work.want(kernel(site, host)).want(site.podNetwork().preparations(host))
                : work;
    }

    private static List<Resource> kernel(Site site, Machine host) {
        List<Resource> resources = new ArrayList<>();
        List<String> modules = Kernel.modules(site, host);
        // A container shares its kernel with the machine, whose modules are not ours to load.
        if (!host.facts().container()) {
            resources.add(TextFile.of("/etc/modules-load.d/provision.conf", String.join("\n", modules) + "\n"));
            modules.forEach(module -> resources.add(loaded(module)));
        }
        resources.add(TextFile.of(
                Layout.SYSCTL_FILE,
                Kernel.sysctls(host).entrySet().stream()
                        .map(each -> each.getKey() + " = " + each.getValue() + "\n")
                        .collect(Collectors.joining())));
        Kernel.sysctls(host).forEach((name, value) -> resources.add(new Sysctl(name, value)));
        if (host.facts().init().equals("systemd")) {
            resources.add(new SysctlsAtBoot(host));
        }
        return resources;
    }

    /** Or built in. */
    private static Resource loaded(String module) {
        return Resource.of(
                module,
                Probe.text(Script.of("module", module)),
                held -> held.isPresent()
                        ? List.of()
                        : List.of(Change.of("load the kernel module " + module, Script.of("load-module", module))));
    }

    private static Finding unfinished() {
        return Finding.error("rollout-unfinished", "the host's turn in a rollout has begun and has not ended")
                .seen("a change here is neither proved nor taken back, and the node may be cordoned")
                .fix("run the command that was cut short again, or `up`: either goes on with this host first");
    }
}
