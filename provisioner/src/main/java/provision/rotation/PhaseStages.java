package provision.rotation;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.BiFunction;
import provision.cluster.Role;
import provision.components.Daemon;
import provision.components.Daemons;
import provision.components.Identities;
import provision.components.controlplane.ApiServer;
import provision.components.controlplane.Controllers;
import provision.components.etcd.Etcd;
import provision.components.etcd.EtcdAccount;
import provision.components.node.Kubelet;
import provision.diagnostic.Finding;
import provision.diagnostic.Secret;
import provision.host.Probe;
import provision.host.Script;
import provision.pki.Tokens;
import provision.plan.Expectation;
import provision.plan.Machine;
import provision.plan.Rotation;
import provision.plan.Service;
import provision.plan.Site;
import provision.plan.StageSpec;
import provision.plan.TextFile;
import provision.plan.Work;
import provision.renewal.Renewable;
import provision.renewal.Served;
import provision.stages.Certificate;
import provision.stages.CertsStage;
import provision.stages.RollingNode;

/** One phase of a rotation: it is recorded, the hosts get its files, and the daemons that read those restart in turn. */
record PhaseStages(Rotate run, Rotation.Phase phase) {
    private static final List<Daemon> CENTRAL =
            List.of(Etcd.DAEMON, ApiServer.DAEMON, Controllers.MANAGER, Controllers.SCHEDULER);

    /** In order. Each must have passed everywhere before the next begins. */
    List<StageSpec> list() {
        boolean ca = run.kind() == Rotation.Kind.CA;
        List<StageSpec> stages = new ArrayList<>(List.of(
                stage(
                        "",
                        "Notes the phase on the control-plane hosts",
                        Set.of(),
                        (site, host) -> Work.NONE.act(
                                announcement(),
                                context -> run.record(
                                        site, context, run.rotation(site).at(phase)))),
                stage(
                        "-keys",
                        "Writes the phase's keys and certificates",
                        ca ? Role.ALL : Set.of(Role.CONTROL_PLANE),
                        this::files)));
        if (ca) {
            stages.add(rolling("-etcd", Role.ETCD, Etcd.DAEMON, List.of(Etcd.DAEMON)));
        }
        stages.add(rolling("-api", Role.CONTROL_PLANE, ApiServer.DAEMON, CENTRAL.subList(1, CENTRAL.size())));
        if (ca || (run.kind() == Rotation.Kind.SERVICE_ACCOUNT && phase == Rotation.Phase.USE)) {
            stages.add(stage(
                            "-nodes",
                            "Restarts the nodes' daemons, each node in its turn",
                            Role.NODES,
                            (site, host) -> ca
                                    ? restarts(
                                            site,
                                            host,
                                            Daemons.identified(site, host).stream()
                                                    .filter(daemon -> !CENTRAL.contains(daemon))
                                                    .toList())
                                    : newTokens(site, host))
                    .rollingNodes(RollingNode::keepingItsSettings));
        }
        return stages;
    }

    private String announcement() {
        return switch (phase) {
            case TRUST -> "begin to trust a new key beside the old one";
            case USE -> "begin to use the new key";
            case DROP -> "begin to drop the old key";
        };
    }

    private StageSpec stage(String suffix, String summary, Set<Role> roles, BiFunction<Site, Machine, Work> work) {
        return StageSpec.of(phase.name().toLowerCase(Locale.ROOT) + suffix, summary, roles, (site, host) -> {
            if (run.isPast(site, phase)) {
                return Work.skip("done by the run that this one continues");
            }
            return roles.isEmpty() || Renewable.inService(host)
                    ? work.apply(run.during(site, phase), host)
                    : Work.skip("`up` has not set the host up");
        });
    }

    private StageSpec rolling(String suffix, Role role, Daemon guarded, List<Daemon> daemons) {
        return stage(
                        suffix,
                        "Restarts the daemons, one host at a time",
                        Set.of(role),
                        (site, host) -> restarts(site, host, daemons))
                .rolling(guarded::rollout);
    }

    private Work files(Site site, Machine host) {
        Work work = Work.NONE;
        if (run.kind() == Rotation.Kind.ENCRYPTION && phase == Rotation.Phase.DROP) {
            Secret old = run.rotation(site).from().encryptionConfig();
            String successor =
                    Rotation.encryption(site.trust()).keyNames().get(0).replaceFirst(".*:", "");
            work = work.want(TextFile.secret(Rotation.RETIRED + "/before-" + successor + ".yaml", old));
        }
        work = work.want(CertsStage.authorities(site, host));
        if (run.kind() != Rotation.Kind.CA) {
            return work;
        }
        work = work.want(Identities.of(site, host).stream()
                .map(issued -> new Certificate(issued, site.clock(), false))
                .toList());
        return host.is(Role.ETCD) ? work.want(EtcdAccount.KEY_COPIES) : work;
    }

    /** As the host defines them, and only those whose files have changed. */
    private Work restarts(Site site, Machine host, List<Daemon> daemons) {
        return daemons.stream()
                .filter(daemon -> host.facts().served().contains(daemon.name()))
                .map(daemon -> Work.NONE
                        .runAsDefined(daemon.service(site, host))
                        .and(run.kind() == Rotation.Kind.CA ? Served.check(site, host, daemon) : Work.NONE))
                .reduce(Work.NONE, Work::and);
    }

    /** A kubelet would take up to a day to renew its pods' tokens, and does so at once when it starts. */
    private Work newTokens(Site site, Machine host) {
        String old = Tokens.keyId(run.rotation(site).from().signingKey());
        Probe<Boolean> stale = Probe.of(
                Script.of("pod-tokens", Kubelet.rootDir(host.node())),
                text -> text.lines().anyMatch(token -> Tokens.names(token, old)));
        Expectation renewed = Expectation.on(
                        "the kubelet to give its pods new tokens",
                        stale,
                        answer -> answer.known("the pods' tokens").orElse(false)
                                ? List.of(Finding.error("rotation-not-spread", "pods still have tokens of the old key")
                                        .seen("in " + Kubelet.rootDir(host.node()) + "/pods")
                                        .fix("look for pods that are stuck terminating, and in `"
                                                + host.init().logCommand(Kubelet.DAEMON.name())
                                                + "` for volumes that it cannot set up"))
                                : List.of())
                .within(Duration.ofMinutes(3));
        Service kubelet = Kubelet.DAEMON.service(site, host);
        return host.node().spared()
                ? Work.NONE
                : Work.NONE.then(
                        "renew the pods' tokens",
                        stale,
                        seen -> seen.known(stale, "the pods' tokens").orElse(false)
                                ? Work.NONE.restart(kubelet).expect(renewed)
                                : Work.NONE.runAsDefined(kubelet));
    }
}
