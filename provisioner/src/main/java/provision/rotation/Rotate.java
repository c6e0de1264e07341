package provision.rotation;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import provision.checks.HostClocks;
import provision.checks.UnfinishedRestore;
import provision.cluster.Role;
import provision.components.Grant;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.host.Probe;
import provision.host.Script;
import provision.kube.Documents;
import provision.kube.EncryptionConfig;
import provision.kube.Kubectl;
import provision.kube.Layout;
import provision.kube.RoleBinding;
import provision.pki.Authority;
import provision.plan.ActionContext;
import provision.plan.Change;
import provision.plan.Check;
import provision.plan.Expectation;
import provision.plan.Machine;
import provision.plan.Need;
import provision.plan.Procedure;
import provision.plan.Rotation;
import provision.plan.Site;
import provision.plan.Stage;
import provision.plan.StageSpec;
import provision.plan.Work;
import provision.renewal.Renewable;
import provision.stages.AdminAccess;
import provision.stages.Defragmentation;
import provision.stages.Snapshots;

/** {@code rotate}: trust both keys, use the new one, see that nothing needs the old one, drop it, and prove it useless. */
public final class Rotate implements Procedure {
    private static final Probe<JsonNode> ROOT_CAS =
            Kubectl.get("/api/v1/configmaps?fieldSelector=metadata.name%3Dkube-root-ca.crt");

    private final Rotation.Kind kind;
    private final boolean keepOld;
    private @Nullable Rotation rotation;

    /** With {@code keepOld} it stops before the old key is dropped. */
    public Rotate(Rotation.Kind kind, boolean keepOld) {
        this.kind = kind;
        this.keepOld = keepOld;
    }

    Rotation.Kind kind() {
        return kind;
    }

    /** The one that the hosts have begun, else a new one. Throws a failure if there can be none. */
    synchronized Rotation rotation(Site site) {
        if (rotation == null) {
            Optional<Rotation> begun = site.trust().rotation();
            if (begun.filter(other -> other.kind() != kind).isPresent()) {
                throw new Failure(Finding.error("rotation-unfit", "another rotation must end first")
                        .seen("that of " + begun.get().kind().word() + " has begun")
                        .fix("finish it")
                        .then("provision rotate " + begun.get().kind().word()));
            }
            if (kind == Rotation.Kind.ENCRYPTION
                    && EncryptionConfig.parse(site.trust().encryptionConfig()).isEmpty()) {
                throw RotationFit.notOurs(Layout.ENCRYPTION_CONFIG
                        + " was edited to cover more than Secrets, or to write with another provider than secretbox");
            }
            rotation = begun.orElseGet(() -> Rotation.begin(kind, site.trust(), site.clock()));
        }
        return rotation;
    }

    boolean isPast(Site site, Rotation.Phase phase) {
        return rotation(site).phase().compareTo(phase) > 0;
    }

    Site during(Site site, Rotation.Phase phase) {
        return site.withIdentity(site.clusterId(), rotation(site).at(phase).trust());
    }

    void record(Site site, ActionContext context, Rotation state) throws InterruptedException {
        for (Machine host : servers(site)) {
            context.converge(host, state.file());
        }
        synchronized (this) {
            rotation = state;
        }
    }

    private static List<Machine> servers(Site site) {
        return site.members().stream()
                .filter(host -> host.is(Role.CONTROL_PLANE))
                .toList();
    }

    @Override
    public String name() {
        return "rotate";
    }

    @Override
    public Binaries binaries() {
        return Binaries.NONE;
    }

    @Override
    public List<Check> preflight(List<Check> usual) {
        return List.of(
                new Renewable(), new HostClocks(), new UnfinishedRestore(), new RotationFit(kind, this::rotation));
    }

    @Override
    public Optional<String> question(Site site, List<Finding> preflight) {
        String what =
                switch (kind) {
                    case CA ->
                        "This replaces the three CAs and every daemon's key, and restarts each daemon three times, one host after another.\n"
                                + "Every kubeconfig but this state folder's stops working, and so does whatever else has a certificate or a copy of the old CAs.";
                    case SERVICE_ACCOUNT ->
                        "This replaces the key of service account tokens, and restarts each apiserver three times and each kubelet once.\n"
                                + "Tokens that were copied out of the cluster stop working.";
                    case ENCRYPTION ->
                        "This replaces the key that encrypts Secrets, stores each Secret again, and defragments etcd.\nEach apiserver restarts three times, and no pod.";
                };
        return Optional.of(what
                + (site.trust().rotation().isPresent() ? "\nIt goes on where an earlier run stopped." : "")
                + (keepOld ? "\nThe old key stays trusted until you run it without --keep-old." : "")
                + (servers(site).size() < 2
                                || (kind == Rotation.Kind.CA
                                        && site.with(Role.ETCD).size() < 3)
                        ? "\nWith so few hosts the API is away during each restart."
                        : "")
                + preflight.stream()
                        .filter(finding -> finding.id().equals(Dependants.RESTARTS))
                        .map(finding -> "\nNote that " + finding.message() + ":\n"
                                + finding.evidence().indent(2).stripTrailing())
                        .collect(Collectors.joining()));
    }

    @Override
    public List<Stage> stages(List<Stage> playbook) {
        List<StageSpec> order = new ArrayList<>(new PhaseStages(this, Rotation.Phase.TRUST).list());
        order.addAll(new PhaseStages(this, Rotation.Phase.USE).list());
        order.add(StageSpec.of(
                "dependants",
                "Moves all that needs the old key over to the new one",
                Set.of(),
                (site, host) -> isPast(site, Rotation.Phase.USE)
                        ? Work.skip("done by the run that this one continues")
                        : dependants(during(site, Rotation.Phase.USE), host)));
        if (!keepOld) {
            order.addAll(new PhaseStages(this, Rotation.Phase.DROP).list());
            order.add(StageSpec.of(
                    "proof",
                    "Sees the old key refused, and ends the rotation",
                    Set.of(),
                    (site, host) -> finish(during(site, Rotation.Phase.DROP), host)));
        }
        return IntStream.range(0, order.size())
                .<Stage>mapToObj(at -> at == 0
                        ? order.get(at)
                        : order.get(at).needing(Need.all(order.get(at - 1).name())))
                .toList();
    }

    private Work dependants(Site site, Machine host) {
        if (kind == Rotation.Kind.ENCRYPTION) {
            Change rewrite = Change.of("store every Secret again, under the new key", Script.of("rewrite-secrets"))
                    .within(Duration.ofHours(2));
            return Work.NONE.act(rewrite.description(), context -> {
                context.apply(host, rewrite);
                new Proof(site, rotation(site), context).requireRewritten();
            });
        }
        Work work = kind == Rotation.Kind.CA
                ? AdminAccess.save(site).expect(published(rotation(site).to().cluster()))
                : Work.NONE;
        return work.act("restart our pods that call the API, and see that yours have restarted", context -> {
            boolean told = rotation(site).stale().isPresent();
            if (!told) {
                record(
                        site,
                        context,
                        rotation(site)
                                .marking(Dependants.clients(Dependants.ask(site, context)).stream()
                                        .flatMap(client -> client.containers().stream())
                                        .toList()));
            }
            new Dependants(rotation(site)).restart(site, host, context, !keepOld, Duration.ofSeconds(told ? 40 : 0));
        });
    }

    /** A pod that restarts gets its CA from there. */
    private static Expectation published(Authority authority) {
        return Expectation.on("every namespace to have the new CA", ROOT_CAS, answer -> {
                    String behind = answer.fold(
                            list -> Documents.elements(list.path("items"))
                                    .filter(map -> !map.path("data")
                                            .path("ca.crt")
                                            .asText()
                                            .contains(authority.certificate()))
                                    .map(map -> map.at("/metadata/namespace").asText())
                                    .collect(Collectors.joining(", ")),
                            why -> why);
                    return behind.isEmpty()
                            ? List.of()
                            : List.of(
                                    Finding.error(
                                                    "rotation-not-spread",
                                                    "the controller manager has not given every namespace the new CA")
                                            .seen("kube-root-ca.crt lacks it in: " + behind)
                                            .fix(
                                                    "see that a controller manager leads, with `provision status`, and that no policy refuses that ConfigMap"));
                })
                .within(Duration.ofMinutes(2));
    }

    private Work finish(Site site, Machine host) {
        Work work = Work.NONE;
        if (kind == Rotation.Kind.ENCRYPTION) {
            // Its history has each Secret under the old key.
            work = work.act(Defragmentation.DESCRIPTION, context -> new Defragmentation(site, context).run());
        }
        work = work.act(
                "see the old key refused, and the new one accepted",
                context -> new Proof(site, rotation(site), context).run(host));
        if (kind == Rotation.Kind.CA) {
            work = work.and(AdminAccess.save(site)).act("delete the grants of the old CA", context -> {
                for (Grant grant : Grant.among(RoleBinding.all(context.observe(host, RoleBinding.ALL)))) {
                    if (!grant.isFrom(site.trust().cluster())) {
                        context.apply(host, grant.delete());
                    }
                }
            });
        }
        return work.act("take a snapshot of etcd, and end the rotation", context -> {
            Snapshots.take(site, context, true);
            for (Machine server : servers(site)) {
                context.converge(server, Rotation.noRecord());
            }
            context.report(Finding.info("rotation-done", "the old key opens nothing in the cluster")
                    .seen("the backups from before hold it, and restoring one brings it back")
                    .fix("take a new one with `provision backup FILE`"));
        });
    }
}
