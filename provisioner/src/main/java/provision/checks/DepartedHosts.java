package provision.checks;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import provision.cluster.Component;
import provision.cluster.Node;
import provision.cluster.Role;
import provision.components.Etcd;
import provision.diagnostic.Finding;
import provision.diagnostic.Severity;
import provision.host.Observations;
import provision.host.Probe;
import provision.kube.EtcdRoll;
import provision.kube.KubeNode;
import provision.kube.Kubectl;
import provision.plan.Check;
import provision.plan.Expectation;
import provision.plan.Machine;
import provision.plan.Site;
import provision.plan.Step;
import provision.plan.Work;
import provision.ssh.ShellWords;

/** Reports the Nodes and etcd members that the inventory no longer lists. Only {@code remove-node} removes them. */
public final class DepartedHosts implements Check {
    @Override
    public List<Round> rounds() {
        return List.of((site, seen) ->
                witness(site).map(host -> Map.of(host.name(), probes(site))).orElse(Map.of()));
    }

    @Override
    public List<Finding> judgeTogether(Site site, Map<String, Observations> seen) {
        return witness(site)
                .map(host -> judge(site, seen.getOrDefault(host.name(), Observations.NONE), Severity.WARNING))
                .orElse(List.of());
    }

    /** For {@code status}, where a member that is down makes the cluster unhealthy, listed or not. */
    public static Work watched(Site site) {
        return witness(site)
                .map(host -> Work.NONE.and(new Step.Watch(
                        Expectation.of(
                                "the inventory to list every host",
                                probes(site),
                                seen -> judge(site, seen, Severity.ERROR)),
                        host)))
                .orElse(Work.NONE);
    }

    private static Optional<Machine> witness(Site site) {
        return Etcd.veterans(site).stream().findFirst();
    }

    private static List<Probe<?>> probes(Site site) {
        boolean api = site.with(Role.CONTROL_PLANE).stream()
                .anyMatch(host -> host.facts().served().contains(Component.APISERVER.binary()));
        return api ? List.of(Etcd.roll(site), Kubectl.nodes()) : List.of(Etcd.roll(site));
    }

    /** What cannot be asked is left to the checks of etcd and of the apiserver, which say why. */
    private static List<Finding> judge(Site site, Observations seen, Severity ofDeadMember) {
        Map<String, List<String>> traces = new TreeMap<>();
        Set<String> dead = new HashSet<>();
        Set<String> running = new HashSet<>();
        for (EtcdRoll.Member member :
                seen.get(Etcd.roll(site)).value().map(EtcdRoll::members).orElse(List.of())) {
            if (hostOf(site, member).isEmpty()) {
                traces.computeIfAbsent(member.title(), name -> new ArrayList<>())
                        .add("etcd has " + member.summary());
                (member.up() ? running : dead).add(member.title());
            }
        }
        for (KubeNode node : seen.get(Kubectl.nodes()).value().orElse(List.of())) {
            if (site.cluster().nodes().stream()
                    .noneMatch(listed -> listed.nodeName().equals(node.name()))) {
                traces.computeIfAbsent(node.name(), name -> new ArrayList<>())
                        .add("Node " + node.name() + " at " + node.address() + " is "
                                + (node.notReady().isEmpty() ? "Ready" : "not Ready"));
                if (node.notReady().isEmpty()) {
                    running.add(node.name());
                }
            }
        }
        List<Finding> findings = new ArrayList<>();
        traces.forEach((name, lines) -> findings.add(Finding.of(
                        "host-departed",
                        dead.contains(name) ? ofDeadMember : Severity.WARNING,
                        "the host is in the cluster, but not in the inventory")
                .on(name)
                .seen(String.join("\n", lines))
                .fix("list it again, or remove it with `provision remove-node " + name + "`"
                        + (running.contains(name)
                                ? ". If it is running, list it first, so that the command can stop and wipe it too"
                                : ""))
                .then("provision remove-node " + ShellWords.quote(name))));
        return findings;
    }

    /** The inventory's host for a member, whatever its groups. */
    static Optional<Node> hostOf(Site site, EtcdRoll.Member member) {
        return site.cluster().nodes().stream()
                .filter(node -> member.name().isEmpty()
                        ? member.address().equals(address(site, node))
                        : node.nodeName().equals(member.name()))
                .findFirst();
    }

    private static @Nullable String address(Site site, Node node) {
        Machine host = site.machines().get(node.name());
        return host == null ? site.addresses().get(node.name()) : host.accessIp();
    }
}
