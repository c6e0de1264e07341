package provision.components.node;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.cluster.Node;
import provision.components.Daemon;
import provision.components.Leftovers;
import provision.components.Selinux;
import provision.components.ServiceHealth;
import provision.components.network.Cni;
import provision.host.Probe;
import provision.host.Script;
import provision.host.ServiceSecrets;
import provision.host.ServiceSpec;
import provision.kube.Documents;
import provision.kube.Layout;
import provision.plan.Expectation;
import provision.plan.Footprint;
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
    public static final String DATA = "/var/lib/containerd";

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
                .with(Footprint.Kind.DISPLACED, NAME)
                .with(Footprint.Kind.MODULE, "overlay")
                .with(Footprint.Kind.FOLDER, DATA, "/run/containerd", "/opt/containerd")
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
        List<Resource> files = new ArrayList<>(mirrors(host));
        // containerd 2 reads version 2 as well.
        String cri = "plugins.\"io.containerd.grpc.v1.cri\"";
        files.add(TextFile.of(
                CONFIG,
                "version = 2\n"
                        + table(
                                cri,
                                Documents.map(
                                        "sandbox_image", site.imageName("pause", host),
                                        // A container may not give its children a lower score than its own.
                                        "restrict_oom_score_adj", host.facts().container(),
                                        "disable_apparmor", host.facts().container()))
                        + (Selinux.confines(host) ? "enable_selinux = true\n" : "")
                        + table(
                                cri + ".containerd.runtimes.runc",
                                Documents.map("runtime_type", "io.containerd.runc.v2"))
                        + table(
                                cri + ".containerd.runtimes.runc.options",
                                Documents.map(
                                        "BinaryName", host.binary("runc"),
                                        "SystemdCgroup",
                                                host.init().cgroupDriver().equals("systemd")))
                        + table(
                                cri + ".cni",
                                Documents.map("bin_dir", Layout.CNI_BINARIES, "conf_dir", Layout.CNI_CONFIG))
                        + table(cri + ".registry", Documents.map("config_path", REGISTRIES))));
        return files;
    }

    public static List<Resource> mirrors(Machine host) {
        List<Resource> files =
                host.node().registryMirrors().stream().map(Containerd::mirror).toList();
        Script stale = Script.of(
                "stale-mirrors",
                Stream.concat(Stream.of(REGISTRIES), files.stream().map(Resource::name))
                        .toList());
        return Stream.concat(files.stream(), Stream.of(Leftovers.listedBy("the set of registry mirrors", stale)))
                .toList();
    }

    private static Resource mirror(Node.RegistryMirror mirror) {
        String server = mirror.server() == null ? "" : "server = " + Documents.json(mirror.server()) + "\n";
        return TextFile.restricted(
                REGISTRIES + "/" + mirror.prefix() + "/hosts.toml",
                mirror.hosts().stream()
                        .map(host -> table(
                                "host." + Documents.json(host.url()),
                                Documents.map("capabilities", host.capabilities(), "skip_verify", host.skipVerify())))
                        .collect(Collectors.joining("", server, "")));
    }

    /** JSON's strings, booleans and arrays are TOML's too. */
    private static String table(String name, Map<String, Object> entries) {
        return entries.entrySet().stream()
                .map(entry -> entry.getKey() + " = " + Documents.json(entry.getValue()) + "\n")
                .collect(Collectors.joining("", "\n[" + name + "]\n", ""));
    }
}
