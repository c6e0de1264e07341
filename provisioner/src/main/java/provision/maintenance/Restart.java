package provision.maintenance;

import java.util.List;
import java.util.Optional;
import provision.checks.UnfinishedRestore;
import provision.cluster.Role;
import provision.components.Daemon;
import provision.components.Daemons;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Spelling;
import provision.plan.Blueprint;
import provision.plan.Check;
import provision.plan.Expectation;
import provision.plan.Machine;
import provision.plan.Procedure;
import provision.plan.Rollout;
import provision.plan.Site;
import provision.plan.Stage;
import provision.plan.StageSpec;
import provision.plan.Work;
import provision.stages.RollingNode;

/** {@code restart}: one service, as each host defines it, behind the gates and proofs of any other change. */
public final class Restart implements Procedure {
    private final Daemon daemon;
    private final Campaign campaign;

    /** Throws a failure unless the cluster has such a service. */
    public Restart(String service, Blueprint blueprint) {
        List<Daemon> daemons = Daemons.among(blueprint.parts(), Daemon.class);
        List<String> names = Daemons.names(daemons);
        daemon = daemons.stream()
                .filter(each -> each.name().equals(service.replaceFirst("\\.service$", "")))
                .findFirst()
                .orElseThrow(() -> new Failure(Finding.error("usage", "the cluster has no service \"" + service + "\"")
                        .seen("its services are " + String.join(", ", names))
                        .fix(names.stream()
                                .filter(name -> name.contains(service) && !service.isEmpty())
                                .findFirst()
                                .or(() -> Spelling.nearest(service, names))
                                .map(near -> "did you mean " + near + "?")
                                .orElse("name one of these; `provision exec` can restart any other"))));
        campaign = new Campaign("restart " + daemon.name());
    }

    @Override
    public String name() {
        return "restart";
    }

    @Override
    public Binaries binaries() {
        return Binaries.NONE;
    }

    private boolean concerns(Machine host) {
        return host.facts().served().contains(daemon.name());
    }

    @Override
    public List<Check> preflight(List<Check> usual) {
        return List.of(new Settled(this::concerns, false), new UnfinishedRestore());
    }

    @Override
    public Optional<String> question(Site site, List<Finding> preflight) {
        return Optional.of("This restarts " + daemon.name() + " on " + campaign.hosts(site, this::concerns)
                + ", each in its turn.");
    }

    @Override
    public List<Stage> stages(List<Stage> playbook) {
        StageSpec stage = StageSpec.of(
                name(),
                "Restarts " + daemon.name() + " on each host in its turn",
                Role.ALL,
                (site, host) -> concerns(host)
                        ? Work.NONE.restart(daemon.service(site, host))
                        : Work.skip(daemon.name() + " does not run there"));
        return campaign.around(
                !RollingNode.isCentral(daemon.name())
                        ? stage.rollingNodes(RollingNode::keepingItsSettings)
                        : stage.rolling((site, host) -> !concerns(host)
                                ? Optional.empty()
                                : daemon.rollout(site, host)
                                        .or(() -> Optional.of(Rollout.behind(
                                                Expectation.none("its turn"),
                                                daemon.name(),
                                                daemon.ready(site, host),
                                                context -> {})))));
    }
}
