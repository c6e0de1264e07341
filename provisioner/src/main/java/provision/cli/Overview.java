package provision.cli;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import provision.addons.AddOn;
import provision.cluster.Cluster;
import provision.cluster.Network;
import provision.cluster.Node;
import provision.cluster.Role;
import provision.components.node.KubeProxy;
import provision.diagnostic.Finding;
import provision.host.Observations;
import provision.plan.Check;
import provision.plan.Machine;
import provision.plan.Site;

/** The cluster that was understood, in a few lines: for a dry run, and before a first install. */
final class Overview {
    private static final int MOST_NAMES = 6;

    private volatile @Nullable String text;

    /** The check that learns the versions, and whether the cluster is new. It finds nothing. */
    Check of(Cluster cluster, boolean always) {
        text = always ? describe(cluster, binary -> Optional.empty()) : null;
        return new Check() {
            @Override
            public List<Finding> judgeTogether(Site site, Map<String, Observations> seen) {
                Collection<Machine> hosts = site.machines().values();
                if (always
                        || (!hosts.isEmpty()
                                && hosts.stream()
                                        .allMatch(host -> host.facts().served().isEmpty()))) {
                    text = describe(
                            site.cluster(),
                            binary -> hosts.stream()
                                    .flatMap(host -> site.version(binary, host).stream())
                                    .findFirst()
                                    .map(Object::toString));
                }
                return List.of();
            }
        };
    }

    /** The lines, once. */
    Optional<String> take() {
        Optional<String> lines = Optional.ofNullable(text);
        text = null;
        return lines;
    }

    private static String describe(Cluster cluster, Function<String, Optional<String>> versions) {
        Network network = cluster.network();
        Map<String, String> lines = new LinkedHashMap<>();
        lines.put(
                "control plane",
                names(cluster.with(Role.CONTROL_PLANE))
                        + (cluster.front() == null
                                ? ""
                                : ", behind " + cluster.front().url()));
        lines.put("etcd", names(cluster.with(Role.ETCD)));
        lines.put("workers", names(cluster.with(Role.WORKER)));
        lines.put(
                "versions",
                Stream.of(
                                "Kubernetes kubelet kube_version",
                                "etcd etcd etcd_version",
                                "containerd containerd containerd_version")
                        .map(part -> part.split(" ", -1))
                        .map(part -> part[0] + " "
                                + versions.apply(part[1])
                                        .orElse(cluster.versions().getOrDefault(part[2], "not chosen yet")))
                        .collect(Collectors.joining(", ")));
        lines.put(
                "network",
                network.plugin().name().toLowerCase(Locale.ROOT)
                        + (network.plugin() == Network.Plugin.FLANNEL ? " (" + network.flannelBackend() + ")" : "")
                        + (!network.kubeProxy()
                                ? ", no kube-proxy"
                                : cluster.nodes().stream()
                                        .filter(Node::runsPods)
                                        .map(node -> KubeProxy.DAEMON
                                                .given(node, "proxy-mode")
                                                .orElse("iptables"))
                                        .distinct()
                                        .collect(Collectors.joining(" and ", ", kube-proxy in ", " mode"))));
        lines.put(
                "ranges",
                "pods " + network.pods() + " (a /" + network.nodePrefix() + " for each node), Services "
                        + network.services());
        lines.put(
                "add-ons",
                Stream.of(
                                Stream.of("CoreDNS at " + network.dnsAddress() + " for " + network.dnsDomain()),
                                Stream.of(AddOn.ENFORCER).filter(any -> cluster.hasEnforcer()),
                                cluster.addOns().switchedOn().stream(),
                                cluster.addOns().charts().stream().map(chart -> "the chart " + chart.name()))
                        .flatMap(part -> part)
                        .collect(Collectors.joining(", ")));
        return lines.entrySet().stream()
                .map(line -> String.format("  %-14s %s", line.getKey(), line.getValue()))
                .collect(Collectors.joining(
                        "\n",
                        "The inventory describes this cluster" + (cluster.name().isEmpty() ? "" : ", " + cluster.name())
                                + ":\n",
                        ""));
    }

    private static String names(List<Node> nodes) {
        return nodes.isEmpty()
                ? "none"
                : nodes.stream().limit(MOST_NAMES).map(Node::name).collect(Collectors.joining(", "))
                        + (nodes.size() > MOST_NAMES ? " and " + (nodes.size() - MOST_NAMES) + " more" : "");
    }
}
