package provision.rotation;

import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.cluster.Node;
import provision.cluster.Role;
import provision.components.ComponentDaemon;
import provision.components.Grant;
import provision.components.controlplane.ApiServer;
import provision.components.controlplane.Controllers;
import provision.components.etcd.Etcd;
import provision.components.etcd.EtcdHealth;
import provision.components.node.Kubelet;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.ServiceState;
import provision.kube.Layout;
import provision.kube.RoleBinding;
import provision.plan.Check;
import provision.plan.Expectation;
import provision.plan.Machine;
import provision.plan.Rotation;
import provision.plan.Site;
import provision.renewal.Renewable;

/** The keys are ours to replace, every host that has them is here, and the operator knows what it will take. */
record RotationFit(Rotation.Kind kind, Function<Site, Rotation> rotation) implements Check {
    /** The flags with which the user takes a kind of key into their own hands. */
    private static final Map<Rotation.Kind, Map<ComponentDaemon, List<String>>> OWN = Map.of(
            Rotation.Kind.CA,
            Map.of(
                    ApiServer.DAEMON,
                            List.of(
                                    "client-ca-file",
                                    "tls-cert-file",
                                    "requestheader-client-ca-file",
                                    "proxy-client-cert-file",
                                    "etcd-cafile",
                                    "etcd-certfile",
                                    "kubelet-certificate-authority",
                                    "kubelet-client-certificate"),
                    Controllers.MANAGER,
                            List.of("root-ca-file", "cluster-signing-cert-file", "cluster-signing-key-file"),
                    Etcd.DAEMON, List.of("trusted-ca-file", "cert-file", "peer-trusted-ca-file", "peer-cert-file"),
                    Kubelet.DAEMON, List.of("client-ca-file", "kubeconfig")),
            Rotation.Kind.SERVICE_ACCOUNT,
            Map.of(
                    ApiServer.DAEMON,
                            List.of(
                                    "service-account-key-file",
                                    "service-account-signing-key-file",
                                    "service-account-signing-endpoint"),
                    Controllers.MANAGER, List.of("service-account-private-key-file")),
            Rotation.Kind.ENCRYPTION,
            Map.of(ApiServer.DAEMON, List.of("encryption-provider-config", "etcd-servers", "etcd-servers-overrides")));

    private static Probe<ServiceState> manager(Machine host) {
        return host.init().state(Controllers.MANAGER.name());
    }

    private static List<Expectation> health(Site site, Machine host) {
        return Stream.of(Etcd.DAEMON, ApiServer.DAEMON)
                .filter(daemon -> site.trust().rotation().isEmpty()
                        && host.facts().served().contains(daemon.name()))
                .map(daemon -> daemon.equals(Etcd.DAEMON) ? EtcdHealth.serving() : daemon.ready(site, host))
                .toList();
    }

    @Override
    public List<Probe<?>> probes(Site site, Machine host) {
        return Stream.concat(
                        Stream.of(manager(host)),
                        health(site, host).stream().flatMap(health -> health.probes().stream()))
                .toList();
    }

    @Override
    public List<Finding> judge(Site site, Machine host, Observations seen) {
        List<String> own = new ArrayList<>();
        Objects.requireNonNull(OWN.get(kind))
                .forEach((daemon, flags) -> flags.stream()
                        .filter(flag -> daemon.runsOn(site.cluster(), host.node()) && daemon.sets(host.node(), flag))
                        .forEach(flag -> own.add(daemon.name() + " --" + flag)));
        if (kind == Rotation.Kind.CA
                && host.node().runsPods()
                && Kubelet.DAEMON.serving(site, host).isEmpty()) {
            own.add("the kubelet's serving certificate");
        }
        if (!own.isEmpty()) {
            throw notOurs("the inventory sets " + own.stream().sorted().collect(Collectors.joining(", ")));
        }
        if (kind == Rotation.Kind.CA
                && seen.get(manager(host))
                        .is(state -> state.flag("cluster-signing-cert-file")
                                .filter(path -> !path.equals(Layout.CA_SIGNER))
                                .isPresent())) {
            throw new Failure(Finding.error("rotation-unfit", "the controller manager would not start with two CAs")
                    .seen("it has an earlier release's flags")
                    .fix("run `up` once")
                    .then("provision up"));
        }
        return health(site, host).stream()
                .flatMap(health -> health.judge().apply(seen).stream())
                .map(finding -> finding.then("provision status"))
                .toList();
    }

    static Failure notOurs(String evidence) {
        return new Failure(
                Finding.error(
                                "rotation-unfit",
                                "these keys are not as provision set them up, so it cannot replace them safely")
                        .seen(evidence)
                        .fix(
                                "rotate them by hand, with the files that the flags name; or take those settings out, and run `up` first"));
    }

    private boolean asksApi(Site site) {
        return kind != Rotation.Kind.ENCRYPTION
                && site.trust()
                        .rotation()
                        .filter(begun -> begun.phase() == Rotation.Phase.DROP)
                        .isEmpty();
    }

    private static List<Machine> servers(Site site) {
        return site.members().stream()
                .filter(host -> host.is(Role.CONTROL_PLANE) && Renewable.inService(host))
                .toList();
    }

    @Override
    public List<Round> rounds() {
        return List.of((site, seen) -> servers(site).stream()
                .filter(host -> asksApi(site))
                .collect(Collectors.toMap(
                        Machine::name,
                        host -> host.equals(servers(site).get(0))
                                ? Dependants.probes(host)
                                : List.<Probe<?>>of(ApiClient.audited(host)))));
    }

    @Override
    public List<Finding> judgeTogether(Site site, Map<String, Observations> seen) {
        List<String> outside = site.cluster().nodes().stream()
                .filter(node -> kind != Rotation.Kind.ENCRYPTION || node.is(Role.CONTROL_PLANE) || node.is(Role.ETCD))
                .map(Node::name)
                .filter(name -> !site.targets().contains(name))
                .toList();
        if (!outside.isEmpty()) {
            throw new Failure(
                    Finding.error("rotation-unfit", "a rotation would shut out the hosts that it leaves out")
                            .seen("outside --limit: " + String.join(", ", outside))
                            .fix(
                                    "leave --limit out; take a dead host out of the cluster first, with `provision remove-node HOST`"));
        }
        if (servers(site).isEmpty()) {
            return List.of();
        }
        Rotation begun = rotation.apply(site);
        if (!asksApi(site)) {
            return List.of();
        }
        Map<Machine, Observations> answers = new LinkedHashMap<>();
        servers(site).forEach(host -> answers.put(host, host.answers(seen)));
        try {
            List<Finding> findings = new ArrayList<>(new Dependants(begun).notice(answers));
            if (kind == Rotation.Kind.CA) {
                grants(begun, servers(site).get(0).answers(seen), site.clock().instant())
                        .ifPresent(findings::add);
            }
            return findings;
        } catch (Failure noApi) {
            // A rotation that was cut short may have to start an apiserver first, and asks again before it drops a key.
            return noApi.findings().stream()
                    .map(finding -> site.trust().rotation().isPresent() ? finding.lowered("") : finding)
                    .toList();
        }
    }

    private static Optional<Finding> grants(Rotation rotation, Observations seen, Instant now) {
        String ending = Grant.among(RoleBinding.all(seen)).stream()
                .filter(grant -> !grant.isFrom(rotation.to().cluster()) && !grant.hasEnded(now))
                .map(Grant::summary)
                .collect(Collectors.joining("\n"));
        return Optional.of(ending)
                .filter(any -> !ending.isEmpty())
                .map(
                        list -> Finding.info(
                                        "access-lost",
                                        "every kubeconfig ends with the old CA; only this state folder's is renewed")
                                .seen(list)
                                .fix(
                                        "afterwards operators run `provision kubeconfig`, and others need `provision access grant` again; --keep-old stops where both kinds work"));
    }
}
