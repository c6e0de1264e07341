package provision.stages;

import java.util.List;
import java.util.Set;
import provision.artifacts.Versions;
import provision.checks.BinariesRun;
import provision.checks.flags.ComponentFlags;
import provision.cluster.Role;
import provision.components.Daemons;
import provision.plan.BinaryFile;
import provision.plan.Machine;
import provision.plan.Need;
import provision.plan.Site;
import provision.plan.Stage;
import provision.plan.Step;
import provision.plan.Work;

/** Uploads the binaries that the host's roles need, and verifies them there. */
final class BinariesStage implements Stage {

    @Override
    public String name() {
        return "binaries";
    }

    @Override
    public String summary() {
        return "Uploads the binaries that the host's roles need, and verifies them there";
    }

    @Override
    public Set<Role> roles() {
        return Role.ALL;
    }

    @Override
    public List<Need> needs() {
        // The control plane takes longest to start, so it gets the link first, and starts while the workers are served.
        return List.of(Need.sameHost("prepare"), Need.ended("binaries", Role.CONTROL_PLANE, Role.ETCD));
    }

    @Override
    public Work describe(Site site, Machine host) {
        return Work.NONE
                .want(site.binaries(host).stream()
                        .map(name -> new BinaryFile(
                                host.binary(name),
                                site.requireBinary(name, host),
                                Versions.question(name).orElse(List.of())))
                        .toList())
                .want(Receipts.of(site, host))
                .and(new Step.Inspect(observer -> BinariesRun.onHost(site, host, observer)))
                .and(ComponentFlags.checked(site, host, Daemons.components(site, host)));
    }
}
