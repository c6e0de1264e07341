package provision.stages;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import provision.checks.flags.ComponentFlags;
import provision.cluster.Component;
import provision.cluster.Role;
import provision.components.Daemons;
import provision.components.controlplane.ApiHealth;
import provision.components.controlplane.ApiServer;
import provision.components.controlplane.ControllerLease;
import provision.components.controlplane.Controllers;
import provision.host.Previous;
import provision.host.Probe;
import provision.plan.Machine;
import provision.plan.Need;
import provision.plan.Rollout;
import provision.plan.Site;
import provision.plan.Stage;
import provision.plan.Work;

/** Runs the apiserver, the controller manager and the scheduler. */
final class ControlPlaneStage implements Stage {

    @Override
    public String name() {
        return "control-plane";
    }

    @Override
    public String summary() {
        return "Runs the apiserver, the controller manager and the scheduler";
    }

    @Override
    public Set<Role> roles() {
        return Set.of(Role.CONTROL_PLANE);
    }

    @Override
    public List<Need> needs() {
        return List.of(Need.sameHost("binaries"), Need.sameHost("certs"), Need.all("etcd"));
    }

    @Override
    public Work describe(Site site, Machine host) {
        return ComponentFlags.checked(site, host, List.of(ApiServer.DAEMON, Controllers.MANAGER, Controllers.SCHEDULER))
                .and(EtcdAlarms.none(site))
                .run(ApiServer.DAEMON.service(site, host))
                .run(Controllers.MANAGER.service(site, host), Controllers.SCHEDULER.service(site, host))
                .and(controllersLead(site, host))
                .want(new Applied("the cluster's role bindings", Daemons.rights(site)))
                .and(AdminAccess.save(site))
                .expect(ApiHealth.servesItsNames(site, host))
                .expect(ApiHealth.listedInService(site, host));
    }

    /** Only after a change, since a new leader takes as long as the old one's lease lasts. */
    private static Work controllersLead(Site site, Machine host) {
        String service = Component.CONTROLLER_MANAGER.binary();
        if (host.node().extraFlags(Component.CONTROLLER_MANAGER).stream()
                .anyMatch(flag -> flag.name().startsWith("leader-elect"))) {
            return Work.NONE;
        }
        Probe<Previous> kept = Previous.probe(service, 0);
        Probe<JsonNode> lease = ControllerLease.probe();
        Work check = Work.NONE.then(
                "see a controller manager lead",
                lease,
                seen -> seen.get(lease)
                        .value()
                        .map(before -> Work.NONE.expect(ControllerLease.heldSince(before)
                                .explainedBy(Controllers.MANAGER.diagnosis(site, host))))
                        .orElse(Work.NONE));
        return Work.NONE.then(
                "see whether " + service + " changed",
                kept,
                seen -> seen.get(kept).value().isPresent() ? check : Work.NONE);
    }

    @Override
    public Optional<Rollout> rollout(Site site, Machine host) {
        return ApiServer.DAEMON.rollout(site, host);
    }
}
