package provision.checks;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.components.ServiceHealth;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.host.HostFacts;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.kube.KubeNode;
import provision.kube.KubePod;
import provision.kube.Kubectl;
import provision.kube.Tenant;
import provision.plan.AddressChoice;
import provision.plan.Expectation;
import provision.plan.Machine;
import provision.plan.Site;

/** What a node must go on doing after a change, each seen by use. */
public final class NodeFunction {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    /** The kubelet looks at its resources, and reports, every 10 s. Some faults end it only after a few seconds. */
    private static final Duration SOAK = Duration.ofSeconds(13);

    private NodeFunction() {}

    public static Expectation ready(Machine host) {
        return Expectation.on(
                        "the node to be Ready",
                        Kubectl.node(host.node().nodeName()),
                        answer -> answer
                                .fold(KubeNode::notReady, Optional::of)
                                .map(reason -> Finding.error("node-not-ready", "the node is no longer Ready")
                                        .seen(reason))
                                .stream()
                                .toList())
                .within(ServiceHealth.PATIENCE);
    }

    /** When the kubelet last renewed its Lease. */
    public static Probe<String> heartbeat(Machine host) {
        return Kubectl.get("/apis/coordination.k8s.io/v1/namespaces/kube-node-lease/leases/"
                        + host.node().nodeName())
                .map(lease -> lease.at("/spec/renewTime").asText());
    }

    /** A Node stays Ready across a restart, so only a heartbeat after the last one that was seen shows the new kubelet. */
    public static Expectation beatsAfter(Machine host, String last) {
        return Expectation.on(
                        "a new heartbeat of the node",
                        heartbeat(host),
                        answer -> answer.is(time -> !time.equals(last))
                                ? List.of()
                                : List.of(Finding.error(
                                                "node-heartbeat",
                                                "the kubelet sends no heartbeat, so the node will turn NotReady")
                                        .seen(answer.fold(time -> "its Lease was last renewed at " + time, why -> why))
                                        .fix("look at nodeLeaseDurationSeconds, and at the kubelet's way to the API")))
                .within(Duration.ofSeconds(60));
    }

    /**
     * No pressure but the known ones. A canary must keep that up for a while.
     *
     * @param since when its restarts had ended, for a canary
     */
    public static Expectation unpressed(Site site, Machine host, List<String> known, Optional<Instant> since) {
        Probe<KubeNode> node = Kubectl.node(host.node().nodeName());
        Function<Observations, List<String>> fresh =
                seen -> seen.get(node).fold(KubeNode::pressures, why -> List.<String>of()).stream()
                        .filter(pressure -> !known.contains(kind(pressure)))
                        .toList();
        return Expectation.of("the node to stay well", List.of(node), seen -> {
                    if (!fresh.apply(seen).isEmpty()) {
                        throw new Failure(
                                Finding.error(
                                                "node-pressure",
                                                "the change has put the node under pressure, so it refuses or evicts pods")
                                        .seen(String.join("\n", fresh.apply(seen)))
                                        .fix(
                                                "lower the eviction thresholds or the reservations, or free some of that resource"));
                    }
                    return since.filter(start -> site.clock().instant().isBefore(start.plus(SOAK)))
                                            .isEmpty()
                                    && seen.get(node).isPresent()
                            ? List.of()
                            : List.of(Finding.error("node-not-ready", "the node's state could not be read")
                                    .seen(
                                            seen.get(node).isUnknown()
                                                    ? seen.get(node).reason()
                                                    : "it is the first, and is watched for longer"));
                })
                .within(PATIENCE);
    }

    public static String kind(String pressure) {
        return pressure.split(":", 2)[0];
    }

    /** The pods that were ready are so again, unless they have been deleted or have finished. */
    public static Expectation keepsItsPods(Machine host, List<String> uids) {
        Probe<List<Tenant>> pods = Tenant.on(host.node().nodeName());
        Probe<String> reasons = Kubectl.run(
                "get",
                "pods",
                "--all-namespaces",
                "--field-selector=status.phase=Failed,spec.nodeName="
                        + host.node().nodeName(),
                "--output=jsonpath={range .items[*]}{.metadata.namespace}/{.metadata.name} {.status.reason}: {.status.message}{\"\\n\"}{end}");
        Function<Observations, List<Tenant>> hurt =
                seen -> seen.get(pods).fold(all -> all, why -> List.<Tenant>of()).stream()
                        .filter(pod -> uids.contains(pod.uid())
                                && !pod.ready()
                                && !pod.leaving()
                                && !pod.phase().equals("Succeeded"))
                        .toList();
        return Expectation.of(
                        "the node's pods to be ready again",
                        List.of(pods, reasons),
                        seen -> hurt.apply(seen).isEmpty() && seen.get(pods).isPresent()
                                ? List.of()
                                : List.of(
                                        Finding.error(
                                                        "pod-harmed",
                                                        "pods that were ready before the change no longer are")
                                                .seen(seen.get(pods).reason()
                                                        + hurt.apply(seen).stream()
                                                                .map(pod -> seen.get(reasons)
                                                                        .ignoringUnknown()
                                                                        .orElse("")
                                                                        .lines()
                                                                        .filter(line ->
                                                                                line.startsWith(pod.title() + " "))
                                                                        .findFirst()
                                                                        .orElse(pod.title() + " is " + pod.phase()
                                                                                + ", and not ready"))
                                                                .collect(Collectors.joining("\n")))
                                                .fix(
                                                        "`kubectl describe pod` has more; if they fail for a reason of their own, add --skip-check pod-harmed")))
                .withEvidenceFrom(reasons)
                .within(Duration.ofMinutes(3))
                .givingUpWhen(seen ->
                        hurt.apply(seen).stream().anyMatch(pod -> pod.phase().equals("Failed")));
    }

    public static Expectation runsCommands(KubePod pod) {
        return call(
                "a command to run in the test pod",
                pod,
                Finding.error(
                                "kubelet-unreachable",
                                "the apiserver cannot run a command in a pod, so exec and logs fail")
                        .fix("look at the kubelet's port, address, certificate and authentication"),
                "nothing");
    }

    public static Expectation reachesPeer(KubePod pod, KubePod peer) {
        Finding lost = Finding.error("pod-traffic", "the node's pods cannot reach a pod on " + peer.node())
                .fix("look at the pod network's flags, and at the node's address");
        return call(
                "traffic to a pod on another node", pod, lost, "peer", peer.address(), Integer.toString(TestPods.PORT));
    }

    public static Expectation reachesService(KubePod pod, String address) {
        return call(
                "the test pod to reach a Service",
                pod,
                Finding.error("service-traffic", "the node's pods cannot reach a Service")
                        .fix("look at the flags of kube-proxy, and at its log"),
                "page",
                address);
    }

    public static Expectation resolves(Site site, KubePod pod) {
        return call(
                "the test pod to resolve a name",
                pod,
                Finding.error("dns-lookup", "the node's new pods cannot resolve a Service's name")
                        .fix("look at the kubelet's clusterDNS and clusterDomain, and at the flags of kube-proxy"),
                "name",
                "kubernetes.default",
                site.network().apiServiceAddress());
    }

    private static Expectation call(String what, KubePod pod, Finding failure, String... arguments) {
        Probe<String> probe = Kubectl.run(Stream.concat(
                        Stream.of(
                                "--namespace=kube-system",
                                "exec",
                                pod.name(),
                                "--",
                                "sh",
                                "-c",
                                Script.source("pod-call"),
                                "pod-call"),
                        Stream.of(arguments))
                .toArray(String[]::new));
        // The URL's query is our whole script, and would bury the cause that follows it.
        return Expectation.on(
                        what,
                        probe,
                        answer -> answer.isPresent()
                                ? List.of()
                                : List.of(failure.seen(answer.reason()
                                        .replaceAll(
                                                "\\?command=[^\\s\"]*|\\ncommand terminated with exit code \\d+", ""))))
                .within(PATIENCE);
    }

    /** Any one of the host's own addresses will do, since keeping NodePorts off the others is a choice. */
    public static Expectation servesNodePort(Machine host, String port) {
        List<String> addresses = host.facts().addresses().stream()
                .filter(address -> !AddressChoice.isVirtual(address.link()))
                .map(HostFacts.Address::ip)
                .toList();
        List<Probe<?>> pages = addresses.stream()
                .<Probe<?>>map(address -> ServiceHealth.http(address, port, "/hostname"))
                .toList();
        return Expectation.of(
                        "a NodePort to answer",
                        pages,
                        seen -> pages.stream().anyMatch(page -> seen.get(page).isPresent())
                                ? List.of()
                                : List.of(Finding.error("node-port", "NodePorts do not answer on the node")
                                        .seen("a test Service has port " + port + ", which is closed on "
                                                + String.join(", ", addresses))
                                        .fix("kube-proxy's --nodeport-addresses must cover one of these addresses")))
                .within(Duration.ofSeconds(10));
    }
}
