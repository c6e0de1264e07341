package provision.checks;

import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import provision.cluster.Node;
import provision.components.ServiceHealth;
import provision.components.node.Kubelet;
import provision.diagnostic.Finding;
import provision.diagnostic.Observation;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.kube.KubePod;
import provision.kube.Kubectl;
import provision.plan.Expectation;
import provision.plan.Machine;
import provision.plan.PodNetwork;
import provision.plan.Site;

/** Real packets between the test pods, and to their Service. */
public final class PodTraffic {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    /** After an apiserver's restart CoreDNS may take up to a minute to watch again, and it caches "no such name" for 30 s. */
    private static final Duration DNS_PATIENCE = Duration.ofSeconds(100);

    /** kube-proxy too may take a minute to watch again, as client-go backs off. This and the usual patience cover that. */
    private static final Duration PROXY_GRACE = Duration.ofSeconds(40);

    /** The Service's ports. Each leads to one pod alone, so a caller can be sent to a node other than its own. */
    public static final int TO_FIRST_POD = 80;

    public static final int TO_SECOND_POD = 81;

    /** Each pod calls this many that follow it: all others in most clusters, at a linear cost in large ones. */
    private static final int PEERS = 32;

    private static final String CHECKSUMS = "VXLAN's checksum offload may be broken, as under VMware or behind NAT: try"
            + " `ethtool -K %s tx-checksum-ip-generic off` on every node, and keep it with a udev rule; else ";

    private PodTraffic() {}

    /** What each pod reaches. The list begins with the Service's first pod. */
    public static Expectation between(Site site, List<KubePod> pods, String serviceAddress, String serviceName) {
        Map<KubePod, Probe<String>> calls = new LinkedHashMap<>();
        for (int i = 0; i < pods.size(); i++) {
            KubePod pod = pods.get(i);
            Stream<String> command = Stream.of(
                    "--namespace=kube-system",
                    "exec",
                    pod.name(),
                    "--",
                    "sh",
                    "-c",
                    Script.source("pod-traffic"),
                    "pod-traffic",
                    serviceAddress,
                    portFrom(pod.node(), pods),
                    serviceName);
            Stream<String> peers = IntStream.rangeClosed(i + 1, i + Math.max(1, Math.min(PEERS, pods.size() - 1)))
                    .mapToObj(peer -> pods.get(peer % pods.size()).address());
            calls.put(pod, Kubectl.run(Stream.concat(command, peers).toArray(String[]::new)));
        }
        // Polling for long meets the kernel's limit on ICMP errors, so a datagram that seems lost just then proves
        // nothing.
        AtomicReference<Instant> usualEnd =
                new AtomicReference<>(site.clock().instant().plus(PATIENCE));
        Instant graceEnd = site.clock().instant().plus(PROXY_GRACE);
        Predicate<Observations> hopeless = seen -> {
            Instant now = site.clock().instant();
            if (calls.values().stream()
                    .flatMap(call -> seen.get(call).ignoringUnknown().orElse("").lines())
                    .anyMatch(loss ->
                            loss.contains("NXDOMAIN") || (loss.startsWith("service ") && now.isBefore(graceEnd)))) {
                usualEnd.set(now.plus(PATIENCE));
            }
            return now.isAfter(usualEnd.get());
        };
        return Expectation.of(
                        "traffic between the test pods",
                        List.copyOf(calls.values()),
                        seen -> calls.entrySet().stream()
                                .flatMap(call -> judge(site, pods, call.getKey(), seen.get(call.getValue())))
                                .toList())
                .within(DNS_PATIENCE)
                .givingUpWhen(hopeless);
    }

    private static String portFrom(String node, List<KubePod> pods) {
        return Integer.toString(pods.get(0).node().equals(node) ? TO_SECOND_POD : TO_FIRST_POD);
    }

    /** The way that the apiserver takes to a webhook. */
    public static Expectation fromHost(Site site, Machine host, List<KubePod> pods, String serviceAddress) {
        Probe<String> page =
                ServiceHealth.http(serviceAddress, portFrom(host.node().nodeName(), pods), "/hostname");
        return Expectation.on(
                        "the control plane to reach a Service",
                        page,
                        answer -> answer.isUnknown()
                                ? List.of(Finding.error(
                                                "service-traffic",
                                                "the control plane cannot reach a Service, so webhooks would fail")
                                        .on(host.name())
                                        .seen(answer.reason())
                                        .fix(checksums(site, pods)
                                                + "the host needs a default route, or one that covers the Service range; then read `"
                                                + host.init().logCommand("kube-proxy") + "`"))
                                : List.of())
                .within(PATIENCE);
    }

    /** A line of the script's answer. */
    private record Loss(String kind, String address, String seen) {
        static Loss parse(String line) {
            String[] words = (line + "  ").split(" ", 3);
            return new Loss(words[0], words[1], words[2].strip());
        }
    }

    private static Stream<Finding> judge(Site site, List<KubePod> pods, KubePod from, Observation<String> answer) {
        Optional<Node> listed = site.cluster().nodes().stream()
                .filter(node -> node.nodeName().equals(from.node()))
                .findFirst();
        String host = listed.map(Node::name).orElse(from.node());
        if (answer.isUnknown()) {
            return Stream.of(Finding.error(
                            "kubelet-unreachable", "the apiserver cannot run a command in a pod, so exec and logs fail")
                    .on(host)
                    // The URL's query is our whole script, and would bury the cause that follows it.
                    .seen(answer.reason().replaceAll("\\?command=[^\\s\"]*", ""))
                    .fix(execRemedy(answer.reason(), listed.map(Kubelet::port).orElseThrow())));
        }
        return answer
                .known("the test pods")
                .orElse("")
                .lines()
                .sorted()
                .map(Loss::parse)
                .collect(Collectors.groupingBy(Loss::kind, LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(losses -> finding(site, pods, losses)
                        .on(host)
                        .seen(losses.stream()
                                .map(loss -> "from a pod on " + from.node() + ": " + loss.seen())
                                .collect(Collectors.joining("\n"))));
    }

    /** An open port does not help where the kubelet answered, and refused. */
    private static String execRemedy(String complaint, String port) {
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
        return "open TCP " + port + " from the control-plane hosts to this node";
    }

    private static String checksums(Site site, List<KubePod> pods) {
        return site.podNetwork()
                .overlay()
                .filter(any -> pods.size() > 1)
                .map(overlay -> CHECKSUMS.formatted(overlay.link()))
                .orElse("");
    }

    private static Finding finding(Site site, List<KubePod> pods, List<Loss> losses) {
        String nodes = pods.stream()
                .filter(pod -> losses.stream().anyMatch(loss -> loss.address().equals(pod.address())))
                .map(KubePod::node)
                .collect(Collectors.joining(", "));
        String filters = "look for a rule that drops forwarded packets: `iptables -S FORWARD`, `nft list ruleset`";
        Optional<PodNetwork.Overlay> overlay = site.podNetwork().overlay();
        return switch (losses.get(0).kind()) {
            case "pod" ->
                Finding.error("pod-traffic", "pods cannot reach the pods on " + nodes)
                        .fix((overlay.isPresent()
                                        ? "see that UDP " + overlay.get().port() + " is open between the nodes"
                                        : "the network must carry packets from "
                                                + site.network().pods()
                                                + " (in a cloud, turn off source address checks)")
                                + ", and " + filters + ". `provision status` looks for other causes");
            case "transport" ->
                Finding.error("pod-traffic", "TCP or UDP to the pods on " + nodes + " is lost, though pings pass")
                        .fix(checksums(site, pods)
                                + filters
                                + (overlay.isPresent()
                                        ? ""
                                        : "; a firewall between the nodes must pass every protocol from the pods"));
            case "mtu" ->
                Finding.error("pod-mtu", "full-size packets to the pods on " + nodes + " are lost")
                        .fix("lower the MTU of the nodes' interfaces to what the network between them carries");
            case "service" ->
                Finding.error("service-traffic", "pods cannot reach a Service, though they reach each other")
                        .fix(
                                checksums(site, pods)
                                        + "read the log of kube-proxy on this node, and check that net.bridge.bridge-nf-call-iptables is 1");
            default ->
                Finding.error("dns-lookup", "pods cannot resolve a Service's name, though they reach its address")
                        .fix(
                                "read `kubectl -n kube-system logs deployment/coredns`, and check that UDP 53 passes between pods");
        };
    }
}
