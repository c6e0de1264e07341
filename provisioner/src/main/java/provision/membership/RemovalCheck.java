package provision.membership;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.checks.EtcdMembership;
import provision.checks.PeerLinks;
import provision.cluster.Component;
import provision.cluster.Role;
import provision.components.controlplane.ApiHealth;
import provision.components.etcd.Etcd;
import provision.components.etcd.EtcdHealth;
import provision.diagnostic.Finding;
import provision.diagnostic.Observation;
import provision.diagnostic.Spelling;
import provision.host.Observations;
import provision.host.Probe;
import provision.kube.EtcdRoll;
import provision.kube.KubeNode;
import provision.kube.Kubectl;
import provision.kube.Layout;
import provision.plan.Check;
import provision.plan.Machine;
import provision.plan.Site;
import provision.stages.Drain;

/** Finds out what the cluster has of the host, and whether it can do without. */
record RemovalCheck(Leaver leaver, Consumer<Departure> found) implements Check {
    private static final String APISERVER = Component.APISERVER.binary();
    private static final Probe<String> KEYS = Probe.exists(Layout.key(Layout.CA));

    @Override
    public List<Round> rounds() {
        return List.of((site, seen) -> survey(site), this::closerLook);
    }

    private Map<String, List<Probe<?>>> survey(Site site) {
        Map<String, List<Probe<?>>> probes = new HashMap<>();
        BiConsumer<Machine, List<Probe<?>>> ask = (host, more) ->
                probes.computeIfAbsent(host.name(), name -> new ArrayList<>()).addAll(more);
        Etcd.veterans(site).forEach(host -> ask.accept(host, List.of(Etcd.roll(site))));
        leaver.others(site, Role.CONTROL_PLANE)
                .forEach(host -> ask.accept(host, List.of(KEYS, ready(site, host), Dependants.apiserver(host))));
        leaver.others(site, Role.WORKER).forEach(host -> ask.accept(host, List.of(Dependants.KUBELET_CONFIG)));
        witness(site).ifPresent(host -> ask.accept(host, Drain.obstacleProbes()));
        links(site).staying().forEach(host -> ask.accept(host, links(site).probes(host)));
        return probes;
    }

    private PeerLinks links(Site site) {
        return new PeerLinks(leaver.others(site, Role.ETCD));
    }

    /** A Node stays Ready for most of a minute after its host has died. */
    private Map<String, List<Probe<?>>> closerLook(Site site, Map<String, Observations> seen) {
        return node(site, seen).filter(node -> node.notReady().isEmpty()).isEmpty() || hasKubelet(site)
                ? Map.of()
                : Map.of(witness(site).orElseThrow().name(), List.of(kubelet()));
    }

    @Override
    public List<Finding> judgeTogether(Site site, Map<String, Observations> seen) {
        Optional<Machine> etcdHost = Etcd.veterans(site).stream()
                .filter(host -> host.answers(seen).get(Etcd.roll(site)).isPresent())
                .findFirst();
        Optional<EtcdRoll> roll = EtcdMembership.roll(site, seen);
        Optional<EtcdRoll.Member> member = roll.flatMap(list -> leaver.member(site, list));
        Optional<KubeNode> node = node(site, seen);
        Observations api = api(site, seen);
        boolean running = node.filter(live -> live.notReady().isEmpty()).isPresent()
                && (hasKubelet(site) || !api.get(kubelet()).isUnknown());
        Optional<String> address = leaver.remembered(site)
                .or(() -> Optional.ofNullable(site.addresses().get(leaver.name())))
                .or(() -> node.map(KubeNode::address));

        List<Finding> refusals = new ArrayList<>();
        if (roll.isEmpty()
                && Etcd.established(site)
                && (leaver.is(Role.ETCD) || leaver.listed().isEmpty())) {
            refusals.add(EtcdHealth.noQuorum(Etcd.veterans(site).stream()
                    .findFirst()
                    .map(host -> host.answers(seen).get(Etcd.roll(site)).reason())
                    .orElse("no host of the etcd group that has run a member was reached")));
        }
        member.flatMap(own -> EtcdHealth.removal(roll.orElseThrow(), own)).ifPresent(refusals::add);
        if (refusals.isEmpty()) {
            controlPlane(site, seen).ifPresent(refusals::add);
        }
        if (refusals.isEmpty()) {
            Dependants dependants = new Dependants(site, leaver, seen);
            member.flatMap(own -> dependants.ofMember(roll.orElseThrow(), own)).ifPresent(refusals::add);
            address.filter(own -> running).flatMap(dependants::ofApiserver).ifPresent(refusals::add);
        }
        if (refusals.isEmpty() && leaver.listed().isEmpty() && member.isEmpty() && address.isEmpty()) {
            refusals.add(unknown(site, roll, api));
        }
        found.accept(new Departure(node, member, address, running, witness(site).isPresent(), etcdHost, refusals));

        List<Finding> findings = new ArrayList<>(refusals);
        if (refusals.isEmpty() && member.filter(own -> !own.learner()).isPresent()) {
            links(site)
                    .judge(
                            "etcd-quorum",
                            host -> roll.orElseThrow()
                                    .at(host.accessIp())
                                    .filter(own -> own.up() && !own.learner())
                                    .isPresent(),
                            seen)
                    .ifPresent(findings::add);
        }
        if (refusals.isEmpty() && running) {
            findings.addAll(Drain.obstacles(Set.of(leaver.nodeName()), Drain.Purpose.REMOVAL, api));
        }
        if (refusals.isEmpty()
                && leaver.machine(site).isEmpty()
                && (running || member.filter(EtcdRoll.Member::up).isPresent())) {
            findings.add(notWiped());
        }
        if (refusals.isEmpty() && leaver.machine(site).isEmpty() && leaver.heldKeys(site)) {
            findings.add(
                    Finding.warning("keys-exposed", "the host cannot be wiped, and holds all of the cluster's keys")
                            .on(leaver.name())
                            .seen("whoever gets its disk owns the cluster")
                            .fix(
                                    "unless that disk is erased or destroyed, take the host out of the inventory and run `provision rotate ca`,"
                                            + " `provision rotate service-account` and `provision rotate encryption`"));
        }
        return findings;
    }

    /** Another host must hold the keys, and serve the API if any ever has. */
    private Optional<Finding> controlPlane(Site site, Map<String, Observations> seen) {
        List<Machine> others = leaver.others(site, Role.CONTROL_PLANE);
        if (leaver.is(Role.CONTROL_PLANE)
                && others.stream()
                        .noneMatch(host -> host.answers(seen).get(KEYS).isPresent())) {
            return Optional.of(
                    Finding.error("last-host", "no other control-plane host is known to hold the cluster's keys")
                            .seen(
                                    others.isEmpty()
                                            ? "no other host of kube_control_plane was reached"
                                            : Layout.key(Layout.CA) + " is not on " + names(others))
                            .fix("bring another control-plane host back, or set one up with `up`, first"));
        }
        Observation<List<KubeNode>> nodes = api(site, seen).get(Kubectl.nodes());
        if (witness(site).isEmpty()
                || (!nodes.isUnknown()
                        && others.stream()
                                .anyMatch(host -> !host.answers(seen)
                                        .get(ready(site, host))
                                        .isUnknown()))) {
            return Optional.empty();
        }
        return Optional.of(Finding.error("apiserver-last", "no apiserver is ready on the hosts that would remain")
                .seen(Stream.concat(
                                others.stream()
                                        .map(host -> host.name() + ": "
                                                + host.answers(seen)
                                                        .get(ready(site, host))
                                                        .reason()),
                                Stream.of(nodes.reason()).filter(reason -> !reason.isEmpty()))
                        .collect(Collectors.joining("\n")))
                .fix("bring one back first: `status` says why each is down"));
    }

    private Finding unknown(Site site, Optional<EtcdRoll> roll, Observations api) {
        Map<String, String> names = new TreeMap<>();
        roll.ifPresent(list -> list.members().forEach(member -> names.put(member.title(), member.address())));
        api.get(Kubectl.nodes())
                .ignoringUnknown()
                .orElse(List.of())
                .forEach(node -> names.put(node.name(), node.address()));
        site.cluster()
                .nodes()
                .forEach(node -> names.putIfAbsent(node.nodeName(), node.ssh().address()));
        Optional<String> meant = names.entrySet().stream()
                .filter(entry -> entry.getValue().equals(leaver.name()))
                .map(Map.Entry::getKey)
                .findFirst()
                .or(() -> Spelling.nearest(leaver.nodeName(), names.keySet()));
        return Finding.error(
                        "host-unknown", "neither the inventory nor the cluster has a host \"" + leaver.name() + "\"")
                .seen("they have " + String.join(", ", names.keySet()))
                .fix(meant.map(name -> "did you mean \"" + name + "\"? ").orElse("")
                        + "If it has been removed already, nothing is left to do")
                .then("provision status");
    }

    private Finding notWiped() {
        return Finding.warning("host-not-wiped", "the host is running, and cannot be stopped or wiped from here")
                .on(leaver.name())
                .seen((leaver.listed().isEmpty()
                                ? "the inventory does not say how to reach it"
                                : "SSH does not lead to it")
                        + "; it keeps its services and keys, and is barred from registering again")
                .fix(
                        "list it in the inventory, reachable, and run this command, now or later; or power it off for good");
    }

    /** A host to put questions for the API to; none if no apiserver has ever served. */
    private static Optional<Machine> witness(Site site) {
        return site.machines().values().stream()
                .filter(host -> host.facts().served().contains(APISERVER)
                        || host.facts().served().contains(Component.KUBELET.binary()))
                .findFirst();
    }

    private static Observations api(Site site, Map<String, Observations> seen) {
        return witness(site).map(host -> host.answers(seen)).orElse(Observations.NONE);
    }

    private Optional<KubeNode> node(Site site, Map<String, Observations> seen) {
        return api(site, seen).get(Kubectl.nodes()).ignoringUnknown().stream()
                .flatMap(List::stream)
                .filter(node -> node.name().equals(leaver.nodeName()))
                .findFirst();
    }

    private boolean hasKubelet(Site site) {
        return leaver.machine(site)
                .filter(host -> host.facts().served().contains(Component.KUBELET.binary()))
                .isPresent();
    }

    private Probe<String> kubelet() {
        return Kubectl.run(
                "get", "--request-timeout=4s", "--raw", "/api/v1/nodes/" + leaver.nodeName() + "/proxy/healthz");
    }

    private static Probe<?> ready(Site site, Machine host) {
        return ApiHealth.ready(site, host).probes().get(0);
    }

    private static String names(List<Machine> hosts) {
        return hosts.stream().map(Machine::name).collect(Collectors.joining(", "));
    }
}
