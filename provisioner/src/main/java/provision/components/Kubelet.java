package provision.components;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import provision.cluster.Component;
import provision.host.HostFacts;
import provision.kube.Documents;
import provision.kube.Layout;
import provision.plan.Machine;
import provision.plan.Resource;
import provision.plan.Site;
import provision.plan.TextFile;

/** The kubelet's command line and configuration. */
public final class Kubelet {
    public static final String CONFIG = Layout.CONFIG + "/kubelet.yaml";

    /** Not the usual "manifests", where another installer may have left a control plane. */
    public static final String STATIC_PODS = Layout.CONFIG + "/static-pods";

    /** The kubelet reads its taints only to register, so it is not restarted for a change in here. */
    static final String DROP_INS = Layout.CONFIG + "/kubelet.d";

    private static final String VERSION = "kubelet.config.k8s.io/v1beta1";
    private static final String KIND = "KubeletConfiguration";
    private static final String TAINTS = "registerWithTaints";
    private static final String OWN_RESOLVERS = Layout.CONFIG + "/resolv.conf";

    private Kubelet() {}

    static Flags flags(Machine host) {
        return new Flags()
                .set("config", CONFIG)
                .set("config-dir", DROP_INS)
                .set("kubeconfig", Layout.kubeconfig("kubelet"))
                .set("hostname-override", host.node().nodeName())
                .set("node-ip", host.ip());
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
                "resolvConf", resolverFile(host.facts()),
                // The host's swap stays on, and by default no pod uses it.
                "failSwapOn", false);
        // From 1.35 the kubelet refuses cgroup v1 unless it is told not to.
        if (host.facts().cgroupVersion() == 1
                && site.version("kubelet", host)
                        .filter(version -> version.atLeast(1, 35))
                        .isPresent()) {
            ours.put("failCgroupV1", false);
        }
        if (Flags.given(host, Component.KUBELET, "config-dir")) {
            ours.putAll(taints(host));
        }
        return Documents.merge(ours, host.node().kubeletConfig());
    }

    /** Where the kubelet ends up looking for static pods. */
    public static String staticPods(Site site, Machine host) {
        return Daemons.flag(site, host, Component.KUBELET, "pod-manifest-path")
                .orElseGet(() -> Objects.toString(configuration(site, host).get("staticPodPath"), ""))
                .replaceFirst("(?<=.)/+$", "");
    }

    public static List<Resource> files(Site site, Machine host) {
        List<Resource> files = new ArrayList<>();
        if (resolverFile(host.facts()).equals(OWN_RESOLVERS)) {
            List<String> usable = host.facts().resolvers().stream()
                    .filter(Kubelet::reachableFromPods)
                    .toList();
            files.add(TextFile.of(
                    OWN_RESOLVERS,
                    (usable.isEmpty() ? List.of(host.ip()) : usable)
                            .stream()
                                    .map(address -> "nameserver " + address + "\n")
                                    .collect(Collectors.joining())));
        }
        Map<String, Object> dropIn = Documents.map("apiVersion", VERSION, "kind", KIND);
        dropIn.putAll(taints(host));
        files.add(TextFile.restricted(DROP_INS + "/taints.conf", Documents.yaml(dropIn)));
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

    /**
     * In a pod a loopback resolver is CoreDNS itself, which detects the loop and exits; with no resolver it exits too.
     * The last resort is the host's own address, where a local resolver may be listening.
     */
    private static String resolverFile(HostFacts facts) {
        if (usable(facts.resolvers())) {
            return "/etc/resolv.conf";
        }
        return usable(facts.upstreamResolvers()) ? "/run/systemd/resolve/resolv.conf" : OWN_RESOLVERS;
    }

    private static boolean usable(List<String> resolvers) {
        return !resolvers.isEmpty() && resolvers.stream().allMatch(Kubelet::reachableFromPods);
    }

    private static boolean reachableFromPods(String address) {
        return !address.startsWith("127.") && !address.equals("::1") && !address.equals("0.0.0.0");
    }
}
