package provision.stages;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import provision.checks.EtcdHealth;
import provision.cluster.Component;
import provision.cluster.Role;
import provision.plan.Machine;
import provision.plan.Need;
import provision.plan.Rollout;
import provision.plan.Site;
import provision.plan.Stage;
import provision.plan.Work;

/** Runs etcd, and waits for a leader and the expected members. */
final class EtcdStage implements Stage {

    @Override
    public String name() {
        return "etcd";
    }

    @Override
    public String summary() {
        return "Runs etcd, and waits for a leader and the expected members";
    }

    @Override
    public Set<Role> roles() {
        return Set.of(Role.ETCD);
    }

    @Override
    public List<Need> needs() {
        return List.of(
                Need.sameHost("binaries"),
                Need.sameHost("certs"),
                Need.all("binaries", Role.ETCD),
                Need.all("certs", Role.ETCD));
    }

    @Override
    public Work describe(Site site, Machine host) {
        return Services.flagsChecked(site, host, List.of(Component.ETCD))
                .want(new Folder(host.node().etcdDataDir(), "700"))
                .run(Services.of(site, host, Component.ETCD, EtcdHealth.serving()))
                .expect(EtcdHealth.members(site));
    }

    @Override
    public Optional<Rollout> rollout(Site site, Machine host) {
        return Optional.of(
                new Rollout(Component.ETCD.binary(), EtcdHealth.serving(), EtcdHealth.quorumWithout(site, host)));
    }
}
