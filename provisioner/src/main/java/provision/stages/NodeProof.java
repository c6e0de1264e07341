package provision.stages;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import provision.addons.Applied;
import provision.checks.NodeFunction;
import provision.checks.PodHealth;
import provision.checks.RegistryAccess;
import provision.checks.TestPods;
import provision.cluster.Node;
import provision.components.ServiceHealth;
import provision.components.node.Containerd;
import provision.components.node.Kubelet;
import provision.components.node.OwnImages;
import provision.components.node.RegistryFiles;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.host.Fields;
import provision.host.FileState;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.host.ServiceSecrets;
import provision.host.ServiceSpec;
import provision.kube.Documents;
import provision.kube.KubeNode;
import provision.kube.KubePod;
import provision.kube.Kubectl;
import provision.kube.Tenant;
import provision.plan.ActionContext;
import provision.plan.Change;
import provision.plan.Expectation;
import provision.plan.Machine;
import provision.plan.Resource;
import provision.plan.Site;
import provision.plan.TextFile;

/** Tries a node by use: before its turn to take the {@link Baseline}, and afterwards to hold it to that. */
record NodeProof(Site site, Machine host, ActionContext context, Baseline baseline) {
    private static final String DNS = "DNS";
    private static final Duration BRIEF = Duration.ofSeconds(5);

    /** After a change to the control plane, a new leader and the nodes' watches may take this long. */
    private static final Duration SETTLING = Duration.ofSeconds(40);

    /** @param batch the hosts that change at the same time, and so are no witnesses */
    void before(Set<String> batch, boolean drains) throws InterruptedException {
        List<KubeNode> nodes =
                context.ask(host, Kubectl.nodes()).ignoringUnknown().orElse(List.of());
        Optional<KubeNode> own =
                nodes.stream().filter(node -> node.name().equals(name())).findFirst();
        baseline.note(
                "pressure",
                () -> own.stream()
                        .flatMap(node -> node.pressures().stream())
                        .map(NodeFunction::kind)
                        .toList());
        baseline.note(
                Kubelet.DAEMON.name(),
                () -> own
                        .map(node -> node.json()
                                .at("/status/nodeInfo/kubeletVersion")
                                .asText())
                        .stream()
                        .toList());
        baseline.note(
                Containerd.NAME,
                () -> own
                        .map(node -> node.json()
                                .at("/status/nodeInfo/containerRuntimeVersion")
                                .asText())
                        .stream()
                        .toList());
        baseline.note("witness", () -> witness(nodes, batch).stream().toList());
        baseline.note(
                "pod",
                () -> context.ask(host, Tenant.on(name())).ignoringUnknown().orElse(List.of()).stream()
                        .filter(pod -> pod.ready()
                                && !pod.controller().equals("Job")
                                && !pod.labels().has(TestPods.LABEL)
                                && !(drains && pod.movable()))
                        .map(Tenant::uid)
                        .toList());
        Fields images =
                context.ask(host, RegistryAccess.IMAGES).ignoringUnknown().orElse(new Fields(Map.of()));
        baseline.note(
                "image",
                () -> images.all("ours").stream()
                        .filter(image -> image.contains("/" + TestPods.IMAGE + ":"))
                        .limit(1)
                        .map(image -> OwnImages.forPods(site.cluster(), image))
                        .toList());
        if (baseline.holds("Ready", NodeFunction.ready(host), Duration.ZERO)) {
            traffic();
        }
        noteRegistries(images);
    }

    /**
     * Fails unless all that worked still does.
     *
     * @param changed false after a rollback, which brings back neither an evicted pod nor the inventory's proxy
     */
    void after(boolean canary, boolean changed) throws InterruptedException {
        Instant start = site.clock().instant();
        if (baseline.holds("Ready", watched(NodeFunction.ready(host)), Duration.ZERO)) {
            String heartbeat = context.ask(host, NodeFunction.heartbeat(host))
                    .known("the node's heartbeat")
                    .orElse("");
            unpressed(Optional.empty());
            traffic();
            context.await(host, watched(NodeFunction.beatsAfter(host, heartbeat)));
            unpressed(Optional.of(start).filter(any -> canary));
            context.await(host, watched(NodeFunction.ready(host)));
            if (changed) {
                context.await(host, watched(NodeFunction.keepsItsPods(host, baseline.recall("pod"))));
            }
        }
        for (Map.Entry<String, String> proxy :
                RegistryAccess.proxies(host.node().proxyEnvironment()).entrySet()) {
            if (changed && baseline.recall("new-proxy").contains(proxy.getValue())) {
                context.await(host, RegistryAccess.proxyListens(host, proxy.getKey(), proxy.getValue()));
            }
        }
        for (String line : baseline.recall("registry")) {
            context.await(host, RegistryAccess.reaches(line.split(" ", 2)[1], line.startsWith("found ")));
        }
    }

    private void unpressed(Optional<Instant> soakingSince) throws InterruptedException {
        context.await(host, watched(NodeFunction.unpressed(site, host, baseline.recall("pressure"), soakingSince)));
    }

    private String name() {
        return host.node().nodeName();
    }

    /** A kubelet that dies ends the wait at once, and its log says why. It has no say in a fault that it outlives. */
    private Expectation watched(Expectation expectation) {
        return baseline.isTaking()
                ? expectation
                : expectation.explainedBy(Kubelet.DAEMON.diagnosis(site, host).onlyOfDeaths());
    }

    /** One that has been in the cluster for long has the same image for the test pods. */
    private Optional<String> witness(List<KubeNode> nodes, Set<String> batch) {
        List<String> busy = site.cluster().nodes().stream()
                .filter(node -> batch.contains(node.name()))
                .map(Node::nodeName)
                .toList();
        return nodes.stream()
                .filter(node -> !busy.contains(node.name())
                        && node.notReady().isEmpty()
                        && node.pressures().isEmpty())
                .min(Comparator.comparing(
                        node -> node.json().at("/metadata/creationTimestamp").asText()))
                .map(KubeNode::name);
    }

    /** Only where the change concerns them, since registries count requests. */
    private void noteRegistries(Fields images) {
        Probe<FileState> secrets = FileState.withContent(ServiceSpec.secretsPath(Containerd.NAME));
        Map<String, String> held = context.ask(host, secrets)
                .known("containerd's proxy")
                .map(file -> ServiceSecrets.read(file.content()))
                .orElse(Map.of());
        List<Resource> mirrors = RegistryFiles.of(site, host);
        Observations seen = context.observe(
                host,
                mirrors.stream().flatMap(mirror -> mirror.probes().stream()).toList());
        if (held.equals(Containerd.DAEMON.spec(site, host).secrets().environment())
                && mirrors.stream().allMatch(mirror -> mirror.compare(seen).isEmpty())) {
            return;
        }
        Map<String, String> running = new TreeMap<>();
        context.ask(host, Probe.of(Script.of("runtime-proxies"), text -> Fields.parse(text, '=')))
                .ignoringUnknown()
                .ifPresent(fields -> fields.values().forEach((name, values) -> running.put(name, values.get(0))));
        baseline.note(
                "new-proxy",
                () -> RegistryAccess.proxies(host.node().proxyEnvironment()).values().stream()
                        .filter(proxy -> !RegistryAccess.proxies(running).containsValue(proxy))
                        .toList());
        List<String> samples = RegistryAccess.samples(host, images);
        Observations answers =
                context.observe(host, samples.stream().map(RegistryAccess::ask).toList());
        baseline.note(
                "registry",
                () -> samples.stream()
                        .flatMap(image -> answers
                                .get(RegistryAccess.ask(image))
                                .ignoringUnknown()
                                .map(said -> said.split(" ", 2)[0] + " " + image)
                                .stream())
                        .toList());
    }

    /** The objects are new each time: a pod must start, and kube-proxy must take up a Service that it has not seen. */
    private void traffic() throws InterruptedException {
        String label = "rollout-" + TextFile.sha256(name()).substring(0, 12);
        String name = "provision-" + label + "-" + UUID.randomUUID().toString().substring(0, 5);
        Change removal = TestPods.removal(TestPods.LABEL + " in (" + label + "," + label + "-peer)");
        try {
            if (baseline.holds("a new pod", any -> start(name, label, removal))) {
                calls(name, label);
            }
        } finally {
            try {
                context.apply(host, removal);
            } catch (Failure noApi) {
                // They end by themselves, and the next test pods or `verify` clear them away.
            }
        }
    }

    private void start(String name, String label, Change removal) throws InterruptedException {
        String image = baseline.recall("image").stream()
                .findFirst()
                .orElseThrow(
                        () -> new Failure(Finding.error("probe-failed", "the node lacks the image of the test pods")));
        context.apply(host, removal);
        create(Stream.concat(
                        Stream.of(TestPods.pod(name, label, name(), image, "http")),
                        baseline.recall("witness").stream()
                                .map(node -> TestPods.pod(name + "-peer", label + "-peer", node, image, "http")))
                .toList());
        Expectation starts = watched(PodHealth.starts(Kubectl.pods(TestPods.LABEL, label)));
        context.await(host, baseline.isTaking() ? starts.within(ServiceHealth.PATIENCE) : starts);
    }

    private void create(List<Map<String, Object>> objects) throws InterruptedException {
        for (Change change : Applied.ours("the test pods", objects).against(List.of())) {
            context.apply(host, change);
        }
    }

    private void calls(String name, String label) throws InterruptedException {
        Probe<JsonNode> service = Kubectl.get("/api/v1/namespaces/kube-system/services/" + name);
        boolean hasService = baseline.holds(
                "a new Service",
                any -> create(List.of(TestPods.service(
                        name, label, "NodePort", List.of(Documents.map("port", 80, "targetPort", "http"))))));
        Probe<List<KubePod>> pods = Kubectl.pods(TestPods.LABEL, label);
        Observations seen = context.observe(host, List.of(pods, service));
        KubePod pod = seen.known(pods, "the test pod").orElse(List.of()).stream()
                .findFirst()
                .orElseThrow(
                        () -> new Failure(Finding.error("probe-failed", "the test pod was deleted as soon as it ran")
                                .fix("look for a taint or a controller that removes pods from the node")));
        JsonNode spec = seen.get(service)
                .ignoringUnknown()
                .orElse(MissingNode.getInstance())
                .path("spec");
        boolean served = hasService;
        if (baseline.holds("exec", watched(NodeFunction.runsCommands(pod)), BRIEF)) {
            Optional<KubePod> peer = peer(label);
            if (peer.isPresent()) {
                baseline.holds("traffic to another node", watched(NodeFunction.reachesPeer(pod, peer.get())), BRIEF);
            }
            served = hasService
                    && baseline.holds(
                            "traffic to a Service",
                            watched(NodeFunction.reachesService(
                                    pod, spec.path("clusterIP").asText())),
                            SETTLING);
            if (baseline.isTaking() || !dnsAwaitsTheNode()) {
                baseline.holds(DNS, watched(NodeFunction.resolves(site, pod)), BRIEF);
            }
        }
        if (served) {
            baseline.holds(
                    "a NodePort",
                    watched(NodeFunction.servesNodePort(
                            host, spec.at("/ports/0/nodePort").asText())),
                    BRIEF);
        }
    }

    /** On the only node that takes pods, a drain leaves CoreDNS waiting for the cordon to go. */
    private boolean dnsAwaitsTheNode() {
        return context.ask(host, DnsHandover.dnsPods())
                .is(pods -> !pods.isEmpty()
                        && pods.stream().allMatch(pod -> pod.node().isEmpty()));
    }

    /** Once a drained node takes pods again. */
    void afterRelease() throws InterruptedException {
        baseline.holds(DNS, PodHealth.dns(), Duration.ZERO);
    }

    /** A witness whose own pod does not start says nothing of this node. */
    private Optional<KubePod> peer(String label) throws InterruptedException {
        if (baseline.recall("witness").isEmpty()) {
            return Optional.empty();
        }
        Probe<List<KubePod>> peers = Kubectl.pods(TestPods.LABEL, label + "-peer");
        try {
            context.await(host, PodHealth.starts(peers).within(SETTLING));
        } catch (Failure failure) {
            baseline.lacks("traffic to another node", failure.findings().get(0).evidence());
        }
        return context.ask(host, peers).ignoringUnknown().orElse(List.of()).stream()
                .filter(KubePod::ready)
                .findFirst();
    }
}
