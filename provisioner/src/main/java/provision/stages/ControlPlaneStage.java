package provision.stages;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Set;
import provision.addons.Applied;
import provision.checks.EncryptionChange;
import provision.checks.flags.ComponentFlags;
import provision.cluster.Component;
import provision.cluster.Role;
import provision.components.Daemons;
import provision.components.controlplane.ApiHealth;
import provision.components.controlplane.ApiServer;
import provision.components.controlplane.ControllerLease;
import provision.components.controlplane.Controllers;
import provision.components.controlplane.Keepalived;
import provision.host.Previous;
import provision.host.Probe;
import provision.plan.Diagnosis;
import provision.plan.Machine;
import provision.plan.Need;
import provision.plan.Site;
import provision.plan.Stage;
import provision.plan.StageSpec;
import provision.plan.Work;

/** Runs the apiserver, the controller manager and the scheduler. */
public final class ControlPlaneStage {
    static final Stage STAGE = StageSpec.of(
                    "control-plane",
                    "Runs the apiserver, the controller manager and the scheduler",
                    Set.of(Role.CONTROL_PLANE),
                    ControlPlaneStage::work)
            .needing(Need.sameHost("binaries"), Need.sameHost("certs"), Need.all("etcd"))
            .rolling(ApiServer.DAEMON::rollout);

    private ControlPlaneStage() {}

    private static Work work(Site site, Machine host) {
        return conditions(site, host)
                .and(EncryptionChange.checked(host))
                .run(ApiServer.DAEMON.service(site, host))
                .and(afterApiserver(site, host))
                .and(Tidying.after(Role.CONTROL_PLANE, site, host));
    }

    public static Work conditions(Site site, Machine host) {
        return ComponentFlags.checked(site, host, List.of(ApiServer.DAEMON, Controllers.MANAGER, Controllers.SCHEDULER))
                .and(EtcdAlarms.none(site));
    }

    public static Work afterApiserver(Site site, Machine host) {
        return Work.NONE
                .run(Controllers.MANAGER.service(site, host), Controllers.SCHEDULER.service(site, host))
                .and(controllersLead(site, host))
                .want(Applied.ours("the cluster's role bindings", Daemons.rights(site)))
                .and(Keepalived.DAEMON.work(site, host))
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
        Diagnosis diagnosis = Controllers.MANAGER.diagnosis(site, host);
        Work check = Work.NONE
                .expect(ControllerLease.readable().explainedBy(diagnosis))
                .then(
                        "see a controller manager lead",
                        lease,
                        seen -> Work.NONE.expect(
                                ControllerLease.heldSince(seen.known(lease, "the controller managers' lease")
                                                .orElseThrow())
                                        .explainedBy(diagnosis)));
        return Work.NONE.then(
                "see whether " + service + " changed",
                kept,
                seen -> seen.known(kept, "the previous files of " + service).isPresent() ? check : Work.NONE);
    }
}
