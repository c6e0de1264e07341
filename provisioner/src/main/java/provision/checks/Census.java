package provision.checks;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.cluster.Component;
import provision.cluster.Role;
import provision.components.etcd.Etcd;
import provision.diagnostic.Observation;
import provision.host.Fields;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.kube.EtcdRoll;
import provision.kube.Etcdctl;
import provision.kube.KubeNode;
import provision.kube.Kubectl;
import provision.plan.Check;
import provision.plan.Machine;
import provision.plan.Site;

/** Asks the live cluster who is in it, and then whether those that the inventory does not account for are alive. */
record Census(Site site, Map<String, Observations> seen) {
    static List<Check.Round> rounds() {
        return List.of(
                (site, seen) -> new Census(site, seen).askEtcd(),
                (site, seen) -> new Census(site, seen).askApi(),
                (site, seen) -> new Census(site, seen).askStrays());
    }

    private Map<String, List<Probe<?>>> askEtcd() {
        return serving(Component.ETCD)
                .collect(Collectors.toMap(
                        Machine::name, host -> List.of(Etcd.roll(site), Etcdctl.OWN, EtcdSplit.data(host))));
    }

    /** Without a quorum each apiserver would only wait out the question's limit. */
    private Map<String, List<Probe<?>>> askApi() {
        boolean leaderless = rolls().isEmpty()
                && serving(Component.ETCD)
                        .anyMatch(host -> of(host).get(Etcdctl.OWN).is(status -> !status.hasLeader()));
        return apiHost()
                .filter(host -> !leaderless)
                .map(host -> Map.of(host.name(), List.<Probe<?>>of(Kubectl.nodes())))
                .orElse(Map.of());
    }

    private Map<String, List<Probe<?>>> askStrays() {
        Map<String, List<Probe<?>>> probes = new HashMap<>();
        centralProbe()
                .ifPresent(probe ->
                        witnesses().forEach(host -> probes.put(host.name(), new ArrayList<>(List.of(probe)))));
        kubeletProbe()
                .ifPresent(
                        probe -> probes.computeIfAbsent(apiHost().orElseThrow().name(), name -> new ArrayList<>())
                                .add(probe));
        return probes;
    }

    /** The sightings of a machine that is not listed, or not in that role. */
    List<Sighting> strays() {
        return Sighting.all(site, rolls(), nodes().ignoringUnknown().orElse(List.of())).stream()
                .filter(sighting -> sighting.listed(site).filter(sighting::fits).isEmpty())
                .toList();
    }

    /** Absent where no apiserver has ever served. */
    Observation<List<KubeNode>> nodes() {
        return apiHost().map(host -> of(host).get(Kubectl.nodes())).orElse(Observation.absent());
    }

    /** Tells of each of the {@link #strays} whether its daemon has answered. */
    Predicate<Sighting> answering() {
        List<Fields> reports = centralProbe().stream()
                .flatMap(probe -> witnesses().stream().flatMap(host -> of(host).get(probe).ignoringUnknown().stream()))
                .toList();
        List<String> kubelets = kubeletProbe()
                .flatMap(probe -> of(apiHost().orElseThrow()).get(probe).ignoringUnknown())
                .orElse(List.of());
        return sighting -> {
            Predicate<String> said =
                    word -> reports.stream().anyMatch(report -> report.all(word).contains(sighting.question()));
            return sighting.daemon() == Component.KUBELET
                    ? kubelets.contains(sighting.name())
                    : said.test("answers") || (said.test("open") && !said.test("silent"));
        };
    }

    private Optional<Probe<Fields>> centralProbe() {
        List<String> questions = suspects()
                .filter(sighting -> sighting.daemon() != Component.KUBELET)
                .map(Sighting::question)
                .distinct()
                .toList();
        return questions.isEmpty()
                ? Optional.empty()
                : Optional.of(Probe.fields(Script.of(
                        "who-answers",
                        Stream.concat(Stream.of(Integer.toString(site.network().apiPort())), questions.stream())
                                .toList())));
    }

    private Optional<Probe<List<String>>> kubeletProbe() {
        Set<String> suspected = suspects()
                .filter(sighting -> sighting.daemon() == Component.KUBELET)
                .map(Sighting::name)
                .collect(Collectors.toSet());
        List<String> names = nodes().ignoringUnknown().orElse(List.of()).stream()
                .filter(node -> suspected.contains(node.name()) && !node.silent())
                .map(KubeNode::name)
                .toList();
        return names.isEmpty()
                ? Optional.empty()
                : Optional.of(Probe.of(
                                Script.of("kubelets-answer", names),
                                text -> text.lines().toList())
                        .within(Duration.ofMinutes(5))
                        .viaApi());
    }

    /** Where a listed host has the address now, it is that host which would answer. */
    private Stream<Sighting> suspects() {
        return strays().stream()
                .filter(sighting -> site.machines().values().stream().noneMatch(sighting::has));
    }

    /** Any of them may be cut off, so all that have a client ask. A worker stands in where there is none. */
    private List<Machine> witnesses() {
        List<Machine> central = site.members().stream()
                .filter(host -> host.is(Role.ETCD) || host.is(Role.CONTROL_PLANE))
                .toList();
        return central.isEmpty() ? site.members().stream().limit(1).toList() : central;
    }

    private List<EtcdRoll> rolls() {
        return serving(Component.ETCD)
                .flatMap(host -> of(host).get(Etcd.roll(site)).ignoringUnknown().stream())
                .toList();
    }

    private Optional<Machine> apiHost() {
        return serving(Component.APISERVER)
                .filter(host -> host.is(Role.CONTROL_PLANE))
                .findFirst();
    }

    private Stream<Machine> serving(Component daemon) {
        return site.members().stream().filter(host -> host.facts().served().contains(daemon.binary()));
    }

    private Observations of(Machine host) {
        return host.answers(seen);
    }
}
