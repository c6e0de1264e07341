package provision.checks;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import provision.cluster.Network;
import provision.cluster.Node;
import provision.components.Ports;
import provision.diagnostic.Finding;
import provision.diagnostic.Observation;
import provision.host.Probe;
import provision.host.Script;
import provision.kube.KubePod;
import provision.kube.Kubectl;
import provision.plan.Expectation;
import provision.plan.Machine;
import provision.plan.Site;

/** Real packets between the test pods, and to their Service. */
public final class PodTraffic {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private PodTraffic() {}

    /** Each pod calls the next, so the cost grows with the number of nodes and every node both sends and receives. */
    public static Expectation ring(Site site, List<KubePod> pods, String serviceAddress, String serviceName) {
        Map<Hop, Probe<String>> hops = new LinkedHashMap<>();
        for (int i = 0; i < pods.size(); i++) {
            Hop hop = new Hop(pods.get(i), pods.get((i + 1) % pods.size()));
            hops.put(
                    hop,
                    Kubectl.run(
                            "--namespace=kube-system",
                            "exec",
                            hop.from().name(),
                            "--",
                            "sh",
                            "-c",
                            Script.source("pod-traffic"),
                            "pod-traffic",
                            hop.to().address(),
                            serviceAddress,
                            serviceName));
        }
        return Expectation.of(
                        "traffic between the test pods",
                        List.copyOf(hops.values()),
                        seen -> hops.entrySet().stream()
                                .flatMap(hop -> judge(site, hop.getKey(), seen.get(hop.getValue())).stream())
                                .toList())
                .within(PATIENCE);
    }

    /** The way that the apiserver takes to a webhook. */
    public static Expectation fromHost(Machine host, String serviceAddress) {
        Probe<String> page = ServiceHealth.http(serviceAddress, "80", "/hostname");
        return Expectation.of(
                        "the control plane to reach a Service",
                        List.of(page),
                        seen -> seen.get(page).isUnknown()
                                ? List.of(Finding.error(
                                                "service-traffic",
                                                "the control plane cannot reach a Service, so webhooks would fail")
                                        .on(host.name())
                                        .seen(seen.get(page).reason())
                                        .fix(
                                                "the host needs a default route, or one that covers the Service range; then read `"
                                                        + host.init().logCommand("kube-proxy") + "`"))
                                : List.of())
                .within(PATIENCE);
    }

    private record Hop(KubePod from, KubePod to) {}

    private static Optional<Finding> judge(Site site, Hop hop, Observation<String> answer) {
        String host = site.cluster().nodes().stream()
                .filter(node -> node.nodeName().equals(hop.from().node()))
                .map(Node::name)
                .findFirst()
                .orElse(hop.from().node());
        if (answer.isUnknown()) {
            return Optional.of(Finding.error(
                            "kubelet-unreachable", "the apiserver cannot run a command in a pod, so exec and logs fail")
                    .on(host)
                    // The URL's query is our whole script, and would bury the cause that follows it.
                    .seen(answer.reason().replaceAll("\\?command=[^\\s\"]*", ""))
                    .fix(execRemedy(answer.reason())));
        }
        return answer.value().filter(line -> !line.isEmpty()).map(line -> {
            String[] words = line.split(" ", 2);
            return finding(site, words[0], hop)
                    .on(host)
                    .seen("from a pod on " + hop.from().node() + ": " + words[words.length - 1]);
        });
    }

    /** An open port does not help where the kubelet answered, and refused. */
    private static String execRemedy(String complaint) {
        if (complaint.contains("x509:")) {
            return "the kubelet serves a certificate that the apiserver does not accept: remove tlsCertFile and"
                    + " serverTLSBootstrap from kubelet_config, and compare the hosts' clocks";
        }
        if (Stream.of("Unauthorized", "Forbidden", "Debug endpoints are disabled")
                .anyMatch(complaint::contains)) {
            return "the kubelet refuses the apiserver: remove authentication, authorization and enableDebuggingHandlers"
                    + " from kubelet_config, and their flags from kubelet_extra_args";
        }
        if (Stream.of("OCI runtime", "container not found", "completed pod", "(NotFound)")
                .anyMatch(complaint::contains)) {
            return "the test pod has ended or cannot run a shell: read `kubectl -n kube-system get events` and containerd's log";
        }
        return "open TCP " + Ports.KUBELET + " from the control-plane hosts to this node";
    }

    private static Finding finding(Site site, String kind, Hop hop) {
        boolean vxlan = site.network().plugin() == Network.Plugin.FLANNEL
                && site.network().flannelBackend().equals("vxlan");
        return switch (kind) {
            case "pod" ->
                Finding.error(
                                "pod-traffic",
                                "pods cannot reach the pods on " + hop.to().node())
                        .fix(
                                (vxlan
                                                ? "open UDP " + Ports.VXLAN + " between the nodes"
                                                : "the network must carry packets from "
                                                        + site.network().pods()
                                                        + " (in a cloud, turn off source address checks)")
                                        + ", and look for a rule that drops forwarded packets: `iptables -S FORWARD`, `nft list ruleset`");
            case "mtu" ->
                Finding.error(
                                "pod-mtu",
                                "full-size packets to the pods on " + hop.to().node() + " are lost")
                        .fix("lower the MTU of the nodes' interfaces to what the network between them carries");
            case "service" ->
                Finding.error("service-traffic", "pods cannot reach a Service, though they reach each other")
                        .fix(
                                "read the log of kube-proxy on this node, and check that net.bridge.bridge-nf-call-iptables is 1");
            default ->
                Finding.error("dns-lookup", "pods cannot resolve a Service's name, though they reach its address")
                        .fix(
                                "read `kubectl -n kube-system logs deployment/coredns`, and check that UDP 53 passes between pods");
        };
    }
}
