package provision.components.node;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import provision.cluster.ContainerRuntime;
import provision.components.Daemon;
import provision.components.Selinux;
import provision.components.ServiceHealth;
import provision.components.network.Cni;
import provision.diagnostic.Secret;
import provision.diagnostic.SecretText;
import provision.host.Probe;
import provision.host.Script;
import provision.host.ServiceSecrets;
import provision.host.ServiceSpec;
import provision.kube.Documents;
import provision.kube.Layout;
import provision.plan.Expectation;
import provision.plan.Footprint;
import provision.plan.Listener;
import provision.plan.Machine;
import provision.plan.Resource;
import provision.plan.Site;
import provision.plan.TextFile;

/** containerd, with the programs and the image that every pod needs. */
public final class Containerd implements Daemon {
    public static final Containerd DAEMON = new Containerd();
    public static final String NAME = "containerd";
    public static final String CONFIG = "/etc/containerd/config.toml";
    public static final String SOCKET = "/run/containerd/containerd.sock";
    public static final String REGISTRIES = "/etc/containerd/certs.d";

    private static final String RUNC = "io.containerd.runc.v2";

    private Containerd() {}

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public List<String> binaries() {
        return List.of(
                NAME,
                "containerd-shim-runc-v2",
                "ctr",
                "runc",
                "cni/bridge",
                "cni/host-local",
                "cni/loopback",
                "cni/portmap");
    }

    @Override
    public List<String> images() {
        return List.of("pause");
    }

    /** It reads a mirror's file at each pull. */
    @Override
    public List<String> inputs(Site site, Machine host) {
        return List.of(CONFIG);
    }

    @Override
    public Footprint footprint(Site site, Machine host) {
        return Footprint.NONE
                .listening(Listener.scraped(Listener.tcp(
                        NAME,
                        Documents.tree(host.node().runtime().configuration())
                                .at("/metrics/address")
                                .asText(),
                        0)))
                .with(Footprint.Kind.DISPLACED, NAME)
                .with(Footprint.Kind.MODULE, "overlay")
                .with(Footprint.Kind.FOLDER, host.node().runtime().root(), "/run/containerd", "/opt/containerd")
                .with(Footprint.Kind.SHARED_FOLDER, Layout.CNI_CONFIG, "/var/lib/cni/results", "/run/netns")
                .with(Footprint.Kind.EVIDENCE, CONFIG, Cni.FILE);
    }

    @Override
    public Expectation ready(Site site, Machine host) {
        Probe<String> plugins = Probe.text(Script.of("containerd", "plugins", "list"));
        return Expectation.on("containerd to serve CRI", plugins, answer -> {
                    List<String> cri = answer.ignoringUnknown()
                            .orElse("")
                            .lines()
                            .map(line -> line.strip().replaceAll("\\s+", " "))
                            .filter(line -> line.contains(" cri ") || line.startsWith("io.containerd.cri."))
                            .toList();
                    return !cri.isEmpty() && cri.stream().allMatch(line -> line.endsWith(" ok"))
                            ? List.of()
                            : List.of(ServiceHealth.notReady(
                                    NAME,
                                    answer.isUnknown() ? answer.reason() : "its CRI plugin is not loaded: " + cri));
                })
                .within(ServiceHealth.PATIENCE)
                .givingUpWhen(seen -> seen.get(plugins).isPresent());
    }

    @Override
    public ServiceSpec spec(Site site, Machine host) {
        Map<String, String> proxy = new TreeMap<>(host.node().proxyEnvironment());
        if (proxy.containsKey("HTTP_PROXY") || proxy.containsKey("HTTPS_PROXY")) {
            // CNI plugins and the streams of exec inherit the proxy, and must not use it.
            String inside = String.join(
                    ",",
                    "localhost",
                    "127.0.0.1",
                    host.ip(),
                    site.network().services().toString(),
                    site.network().pods().toString());
            proxy.merge("NO_PROXY", inside, (users, ours) -> users + "," + ours);
        }
        return new ServiceSpec(
                        NAME,
                        "containerd, the container runtime of the Kubernetes cluster",
                        List.of(host.binary(NAME), "--config=" + CONFIG),
                        Map.of("PATH", host.node().binDir() + ":/usr/local/sbin:/usr/sbin:/usr/bin:/sbin:/bin"),
                        List.of(),
                        true)
                .keeping(new ServiceSecrets(proxy, List.of()));
    }

    public static List<Resource> configuration(Site site, Machine host) {
        String text = text(site, host, Secret::reveal);
        Resource file = text.equals(text(site, host)) && !SecretText.holds(text)
                ? TextFile.of(CONFIG, text)
                : TextFile.secret(CONFIG, new Secret(text));
        return Stream.concat(RegistryFiles.of(site, host).stream(), Stream.of(file))
                .toList();
    }

    /** The file without its passwords. */
    public static String text(Site site, Machine host) {
        return text(site, host, password -> "");
    }

    /** containerd has no other place for a password that also serves a registry which hands out tokens. */
    private static String text(Site site, Machine host, Function<Secret, String> shown) {
        Map<String, Object> logins = new LinkedHashMap<>();
        host.node().runtime().logins().stream()
                .filter(login -> !login.user().isEmpty())
                .forEach(login -> logins.put(
                        login.host(),
                        Map.of(
                                "auth",
                                Documents.map("username", login.user(), "password", shown.apply(login.password())))));
        return Toml.of(Documents.merge(settings(site, host), cri(Map.of("registry", Map.of("configs", logins)))));
    }

    /** Ours, with the inventory's merged over it. containerd 2 reads version 2 as well. */
    private static Map<String, Object> settings(Site site, Machine host) {
        Map<String, Object> keys = Documents.map(
                "sandbox_image", site.imageName("pause", host),
                // A container may not give its children a lower score than its own.
                "restrict_oom_score_adj", host.facts().container(),
                "disable_apparmor", host.facts().container());
        if (Selinux.confines(host)) {
            keys.put("enable_selinux", true);
        }
        boolean systemd = host.init().cgroupDriver().equals("systemd");
        Map<String, Object> runtimes = Documents.map(
                "runc",
                Documents.map(
                        "runtime_type",
                        RUNC,
                        "options",
                        Documents.map("BinaryName", host.binary("runc"), "SystemdCgroup", systemd)));
        // The kubelet's cgroups would be of no use to another runtime of runc's kind that was not told of their driver.
        Documents.tree(host.node().runtime().configuration())
                .path("plugins")
                .path(ContainerRuntime.CRI)
                .at("/containerd/runtimes")
                .properties()
                .stream()
                .filter(each ->
                        each.getValue().path("runtime_type").asText(RUNC).equals(RUNC))
                .forEach(each -> runtimes.putIfAbsent(
                        each.getKey(),
                        Documents.map("runtime_type", RUNC, "options", Map.of("SystemdCgroup", systemd))));
        keys.put("containerd", Map.of("runtimes", runtimes));
        keys.put("cni", Documents.map("bin_dir", Layout.CNI_BINARIES, "conf_dir", Layout.CNI_CONFIG));
        keys.put("registry", Map.of("config_path", REGISTRIES));
        return Documents.merge(
                Documents.merge(Map.of("version", 2), cri(keys)),
                host.node().runtime().configuration());
    }

    private static Map<String, Object> cri(Map<String, ?> keys) {
        return Map.of("plugins", Map.of(ContainerRuntime.CRI, keys));
    }
}
