package provision.components.node;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import provision.cluster.Cidr;
import provision.cluster.Component;
import provision.cluster.Endpoint;
import provision.cluster.FileFlags;
import provision.cluster.Flag;
import provision.cluster.Node;
import provision.cluster.Role;
import provision.components.ComponentDaemon;
import provision.components.Flags;
import provision.components.Identities;
import provision.components.Issued;
import provision.components.controlplane.ApiServer;
import provision.components.controlplane.Controllers;
import provision.host.ServiceSpec;
import provision.kube.Documents;
import provision.kube.Layout;
import provision.pki.Identity;
import provision.plan.Diagnosis;
import provision.plan.Expectation;
import provision.plan.Footprint;
import provision.plan.Listener;
import provision.plan.Machine;
import provision.plan.Resource;
import provision.plan.Site;
import provision.plan.TextFile;

/** The kubelet, with its configuration. */
public final class Kubelet extends ComponentDaemon {
    public static final Kubelet DAEMON = new Kubelet();
    public static final String CONFIG = Layout.CONFIG + "/kubelet.yaml";

    /** Not the usual "manifests", where another installer may have left a control plane. */
    public static final String STATIC_PODS = Layout.CONFIG + "/static-pods";

    /** The kubelet reads its taints only to register, so it is not restarted for a change in here. */
    public static final String DROP_INS = Layout.CONFIG + "/kubelet.d";

    private static final String VERSION = "kubelet.config.k8s.io/v1beta1";
    private static final String KIND = "KubeletConfiguration";
    private static final String TAINTS = "registerWithTaints";

    private Kubelet() {
        super(Component.KUBELET);
    }

    @Override
    protected List<String> after() {
        return List.of(Containerd.NAME);
    }

    @Override
    public List<Diagnosis.Suspect> dependsOn(Site site, Machine host) {
        return Stream.of(
                        super.dependsOn(site, host),
                        Containerd.DAEMON.on(List.of(host)),
                        Controllers.MANAGER.on(site.with(Role.CONTROL_PLANE)))
                .flatMap(List::stream)
                .toList();
    }

    @Override
    public Expectation ready(Site site, Machine host) {
        return NodeHealth.registered(site, host);
    }

    @Override
    public List<Issued> identities(Site site, Machine host) {
        Identity identity = new Identity(
                "system:node:" + host.node().nodeName(),
                List.of("system:nodes"),
                Identities.ownNames(host),
                true,
                true);
        return List.of(new Issued(name(), site.trust().cluster(), identity, Issued.Kubeconfig.NODE));
    }

    @Override
    public Optional<Serving> serving(Site site, Machine host) {
        Node node = host.node();
        boolean usersOwn = sets(node, "tls-cert-file", "rotate-server-certificates")
                || node.kubeletConfig().containsKey("tlsCertFile")
                || Boolean.TRUE.equals(node.kubeletConfig().get("serverTLSBootstrap"));
        return Optional.of(new Serving(name(), host.accessIp(), port(node), host.ip(), "kubectl", true))
                .filter(ours -> !usersOwn && !port(node).equals("0"));
    }

    /** It keeps its device plugins' sockets in the default folder, whatever its root is. */
    @Override
    public Footprint footprint(Site site, Machine host) {
        Node node = host.node();
        boolean established = site.with(Role.CONTROL_PLANE).stream()
                .anyMatch(server -> server.facts().served().contains(ApiServer.DAEMON.name()));
        Listener.Access access = new Listener.Access(
                "the kubelet",
                Listener.Reach.CLUSTER,
                Listener.Client.of(Role.CONTROL_PLANE, "kubectl logs and exec fail"),
                Listener.Client.nodes("metrics-server cannot reach every kubelet")
                        .inRing()
                        .dispensableIf(source -> established));
        String address = setting(node, "address", "address", Listener.ANY);
        return Footprint.NONE
                .listening(Listener.exposed(Listener.tcp(name(), address + ":" + port(node), 0), access))
                .listening(Listener.tcp(name(), address + ":" + setting(node, "read-only-port", "readOnlyPort", 0), 0))
                .listening(Listener.tcp(name(), healthAddress(node) + ":" + healthPort(node), 0))
                .with(Footprint.Kind.DISPLACED, name())
                .with(Footprint.Kind.FOLDER, given(node, "root-dir").stream().toList())
                .with(
                        Footprint.Kind.FOLDER,
                        "/var/lib/kubelet",
                        podLogs(node),
                        "/var/log/containers",
                        "/usr/libexec/kubernetes/kubelet-plugins",
                        "/var/lib/cni/networks/cbr0")
                .with(
                        Footprint.Kind.SYSCTL,
                        "vm/overcommit_memory",
                        "vm/panic_on_oom",
                        "kernel/panic",
                        "kernel/panic_on_oops",
                        "kernel/keys/root_maxkeys",
                        "kernel/keys/root_maxbytes")
                .with(Footprint.Kind.EVIDENCE, CONFIG);
    }

    public static String port(Node node) {
        return setting(node, "port", "port", 10250);
    }

    static String healthAddress(Node node) {
        return setting(node, "healthz-bind-address", "healthzBindAddress", Listener.LOOPBACK);
    }

    static String healthPort(Node node) {
        return setting(node, "healthz-port", "healthzPort", 10248);
    }

    static String podLogs(Node node) {
        return Objects.toString(node.kubeletConfig().get("podLogsDir"), "/var/log/pods");
    }

    /** A flag wins over the file. */
    private static String setting(Node node, String flag, String key, Object usual) {
        return DAEMON.given(node, flag)
                .orElseGet(() -> Objects.toString(node.kubeletConfig().get(key), usual.toString()));
    }

    @Override
    protected Flags ours(Site site, Machine host) {
        return new Flags()
                .reading("config", CONFIG)
                .set("config-dir", DROP_INS)
                .kubeconfig("kubeconfig", name())
                .set("hostname-override", host.node().nodeName())
                .set("node-ip", host.ip());
    }

    @Override
    public ServiceSpec spec(Site site, Machine host) {
        List<String> given = host.node().exposure().kubeletPeers();
        if (given == null) {
            return super.spec(site, host);
        }
        // Only what the inventory says of other nodes counts, so that the list is the same under any --limit.
        Stream<String> hosts = site.cluster().nodes().stream()
                .flatMap(
                        node -> Stream.of(node.ip(), node.accessIp(), node.ssh().address()));
        Stream<String> needed = Stream.concat(
                site.addresses(Role.CONTROL_PLANE).values().stream(),
                Stream.of(host.ip(), host.accessIp(), site.network().pods().toString()));
        Stream<String> addresses = Stream.of(
                        needed,
                        given.isEmpty() ? hosts : Stream.<String>empty(),
                        Stream.ofNullable(site.cluster().loadBalancer()).map(Endpoint::address))
                .flatMap(part -> part)
                .filter(address -> address != null && Cidr.parse(address).isPresent());
        return super.spec(site, host)
                .confinedTo(Stream.of(Stream.of("localhost", "link-local"), addresses.sorted(), given.stream())
                        .flatMap(part -> part)
                        .distinct()
                        .toList());
    }

    @Override
    public List<Flag> usersSettings(Node node) {
        return Stream.concat(KubeletKeys.asFlags(node).values().stream(), super.usersSettings(node).stream())
                .toList();
    }

    @Override
    public List<String> inputs(Site site, Machine host) {
        return Stream.concat(
                        super.inputs(site, host).stream(),
                        KubeletKeys.asFlags(host.node()).values().stream().flatMap(FileFlags::paths))
                .distinct()
                .toList();
    }

    public static String rootDir(Node node) {
        return DAEMON.given(node, "root-dir")
                .filter(path -> path.startsWith("/"))
                .orElse("/var/lib/kubelet");
    }

    /** Ours, with {@code kubelet_config} merged over it. */
    public static Map<String, Object> configuration(Site site, Machine host) {
        Map<String, Object> ours = Documents.map(
                "apiVersion", VERSION,
                "kind", KIND,
                "authentication",
                        Documents.map(
                                "anonymous", Map.of("enabled", false),
                                "webhook", Map.of("enabled", true),
                                "x509", Map.of("clientCAFile", Layout.certificate(Layout.CA))),
                "authorization", Map.of("mode", "Webhook"),
                "readOnlyPort", 0,
                "tlsCertFile", Layout.certificate("kubelet"),
                "tlsPrivateKeyFile", Layout.key("kubelet"),
                "containerRuntimeEndpoint", "unix://" + Containerd.SOCKET,
                "cgroupDriver", host.init().cgroupDriver(),
                "staticPodPath", STATIC_PODS,
                "clusterDNS", List.of(site.network().dnsAddress()),
                "clusterDomain", site.network().dnsDomain(),
                "resolvConf", new PodResolvers(site, host).path(),
                // The host's swap stays on, and by default no pod uses it.
                "failSwapOn", false);
        // From 1.35 the kubelet refuses cgroup v1 unless it is told not to.
        if (host.facts().cgroupVersion() == 1
                && site.version("kubelet", host)
                        .filter(version -> version.atLeast(1, 35))
                        .isPresent()) {
            ours.put("failCgroupV1", false);
        }
        ours.putAll(OwnImages.kubeletSettings(site, host));
        if (DAEMON.sets(host.node(), "config-dir")) {
            ours.putAll(taints(host));
        }
        return Documents.merge(ours, host.node().kubeletConfig());
    }

    /** Where the kubelet ends up looking for static pods. */
    public static String staticPods(Site site, Machine host) {
        return DAEMON.flag(site, host, "pod-manifest-path")
                .orElseGet(() -> Objects.toString(configuration(site, host).get("staticPodPath"), ""))
                .replaceFirst("(?<=.)/+$", "");
    }

    public static List<Resource> configurationFiles(Site site, Machine host) {
        List<Resource> files = new ArrayList<>();
        new PodResolvers(site, host).file().ifPresent(files::add);
        Map<String, Object> dropIn = Documents.map("apiVersion", VERSION, "kind", KIND);
        dropIn.putAll(taints(host));
        files.add(TextFile.restricted(DROP_INS + "/taints.conf", Documents.yaml(dropIn))
                .atOnce());
        files.add(TextFile.restricted(CONFIG, Documents.yaml(configuration(site, host))));
        return files;
    }

    /** A drop-in would win over the user's own list. */
    private static Map<String, Object> taints(Machine host) {
        return host.node().kubeletConfig().containsKey(TAINTS)
                ? Map.of()
                : Map.of(
                        TAINTS,
                        host.node().allTaints().stream()
                                .map(taint -> Documents.map(
                                        "key", taint.key(), "value", taint.value(), "effect", taint.effect()))
                                .toList());
    }
}
