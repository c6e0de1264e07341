package provision.membership;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import provision.cluster.Component;
import provision.cluster.Endpoint;
import provision.cluster.Role;
import provision.components.etcd.Etcd;
import provision.diagnostic.Finding;
import provision.host.FileState;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.ServiceState;
import provision.kube.EtcdRoll;
import provision.kube.Layout;
import provision.plan.Machine;
import provision.plan.Site;

/** The hosts that know only the one that is leaving, because the run that added the others did not get to them. */
record Dependants(Site site, Leaver leaver, Map<String, Observations> seen) {
    static final Probe<FileState> KUBELET_CONFIG = FileState.withContent(Layout.kubeconfig("kubelet"));

    static Probe<ServiceState> apiserver(Machine host) {
        return host.init().state(Component.APISERVER.binary());
    }

    Optional<Finding> ofMember(EtcdRoll roll, EtcdRoll.Member member) {
        return among(
                Role.CONTROL_PLANE,
                "apiservers know no etcd member that is up but this one",
                host -> answer(host, apiserver(host))
                        .flatMap(state -> state.command().stream())
                        .filter(word -> word.startsWith("--etcd-servers="))
                        .anyMatch(servers -> lists(servers, member)
                                && roll.upBesides(member).stream().noneMatch(other -> lists(servers, other))));
    }

    Optional<Finding> ofApiserver(String address) {
        String server = new Endpoint(address, site.network().apiPort()).url();
        return among(
                Role.WORKER,
                "workers know no apiserver but this host's",
                host -> answer(host, KUBELET_CONFIG)
                        .anyMatch(file -> file.content().reveal().contains(server)));
    }

    private static boolean lists(String servers, EtcdRoll.Member member) {
        return servers.contains(Etcd.clientUrl(member.address()));
    }

    private <T> Stream<T> answer(Machine host, Probe<T> probe) {
        return host.answers(seen).get(probe).ignoringUnknown().stream();
    }

    private Optional<Finding> among(Role role, String message, Predicate<Machine> depends) {
        List<String> names = leaver.others(site, role).stream()
                .filter(depends)
                .map(Machine::name)
                .toList();
        return names.isEmpty()
                ? Optional.empty()
                : Optional.of(Finding.error("host-in-use", message)
                        .seen("they would be cut off: " + String.join(", ", names))
                        .fix("run `provision up` first, which tells them of the others"));
    }
}
