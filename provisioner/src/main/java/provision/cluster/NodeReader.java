package provision.cluster;

import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.diagnostic.Origin;
import provision.inventory.Inventory;
import provision.kube.Documents;
import provision.ssh.SshTarget;

/** Reads what may differ from host to host. */
final class NodeReader {
    private static final Pattern INTERFACE = Pattern.compile("[^\\s/]{1,15}");
    private static final Pattern PROXY = Pattern.compile("((https?|socks5h?)://)?(?!.*://)\\S+");

    private static final Pattern PEER = Pattern.compile(
            "any|localhost|link-local|multicast|(\\d{1,3}(\\.\\d{1,3}){3}|[\\p{XDigit}:]*:[\\p{XDigit}:]*)(/\\d{1,3})?");
    private static final String LABEL_WORD =
            "up to 63 letters, digits, -, _ and ., with a letter or digit at both ends";

    private NodeReader() {}

    static Set<Role> roles(Inventory.Host host) {
        Set<Role> roles = EnumSet.allOf(Role.class);
        roles.removeIf(role -> !host.groups().contains(role.group()));
        return Collections.unmodifiableSet(roles);
    }

    static Node read(Settings settings, SshTarget ssh) {
        Inventory.Host host = settings.host();
        Effects effects = new Effects(settings);
        Map<String, Origin> origins = new LinkedHashMap<>(ssh.origins());
        origins.putAll(effects.origins());
        return new Node(
                host.name(),
                host.name().toLowerCase(Locale.ROOT),
                roles(host),
                ssh,
                settings.get("ip", NodeReader::hostAddress).orElse(null),
                settings.get("access_ip", NodeReader::hostAddress).orElse(null),
                settings.get("flannel_interface", name -> name.matching(INTERFACE, "an interface name such as eth1"))
                        .orElse(null),
                binDir(settings),
                settings.get("etcd_data_dir", Setting::remoteFolder).orElse("/var/lib/etcd"),
                settings.get(
                                "etcd_snapshots_kept",
                                count -> Integer.parseInt(
                                        count.matching(Pattern.compile("\\d{1,4}"), "a number from 0 to 9999")))
                        .orElse(14),
                FlagReader.read(settings, effects),
                kubeletConfig(settings, effects, origins),
                labels(settings),
                settings.each("node_taints", Setting::items, NodeReader::taint),
                RuntimeReader.read(settings, effects),
                exposure(settings),
                proxyEnvironment(settings),
                settings.each("preload_images", Setting::items, Setting::localPath),
                new Node.Mending(
                        settings.get("install_packages", Setting::bool).orElse(false),
                        settings.get("manage_firewall", Setting::bool).orElse(false),
                        settings.get(
                                        "preinstall_selinux_state",
                                        state -> state.oneOf("enforcing", "permissive", "disabled"))
                                .orElse(null),
                        settings.get("containerd_enable_selinux", Setting::bool).orElse(null)),
                Collections.unmodifiableMap(origins),
                host.scope(),
                false);
    }

    static String binDir(Settings settings) {
        return settings.get("bin_dir", Setting::programFolder).orElse("/usr/local/bin");
    }

    private static String hostAddress(Setting setting) {
        String address = setting.ipv4();
        int first = Integer.parseInt(address.substring(0, address.indexOf('.')));
        if (first == 0 || first == 127 || first >= 224) {
            throw setting.invalid("an address of this host that other hosts and pods can reach");
        }
        return address;
    }

    private static Map<String, Object> kubeletConfig(Settings settings, Effects effects, Map<String, Origin> origins) {
        Map<String, Object> config = new LinkedHashMap<>();
        for (String variable : List.of("kubelet_config_extra_args", "kubelet_config")) {
            settings.get(variable, Setting::plainMap).ifPresent(config::putAll);
            settings.get(variable, all -> all.find("port").map(Setting::port))
                    .ifPresent(port -> port.ifPresent(number -> config.put("port", number)));
        }
        config.keySet().forEach(key -> origins.remove(Effects.KUBELET + "." + key));
        return Collections.unmodifiableMap(Documents.merge(effects.configuration(Effects.KUBELET), config));
    }

    private static Node.Exposure exposure(Settings settings) {
        List<String> peers = settings.each(
                "kubelet_secure_addresses",
                Setting::words,
                peer -> peer.matching(PEER, "addresses and ranges, with spaces between them"));
        return new Node.Exposure(
                settings.get("etcd_metrics_port", Setting::port).orElse(null),
                Stream.of("etcd_cert_alt_names", "etcd_cert_alt_ips")
                        .flatMap(name -> settings.get(name, ClusterReader::certificateNames).orElse(List.of()).stream())
                        .toList(),
                settings.get("kubelet_systemd_hardening", Setting::bool).orElse(false) ? peers : null);
    }

    private static Map<String, String> labels(Settings settings) {
        Map<String, String> labels = new LinkedHashMap<>();
        settings.each("node_labels", map -> map.entries().entrySet(), entry -> label(entry.getKey(), entry.getValue()))
                .forEach(label -> labels.put(label.getKey(), label.getValue()));
        return Collections.unmodifiableMap(labels);
    }

    private static Map.Entry<String, String> label(String key, Setting value) {
        return Map.entry(
                value.with(key)
                        .matching(
                                KubernetesNames.LABEL_KEY,
                                "a label name: an optional domain and /, then " + LABEL_WORD),
                value.matching(KubernetesNames.LABEL_VALUE, "a label value: " + LABEL_WORD));
    }

    private static Taint taint(Setting setting) {
        Matcher taint = KubernetesNames.TAINT.matcher(setting.text().strip());
        if (!taint.matches()) {
            throw setting.invalid("key=value:effect or key:effect, with NoSchedule, PreferNoSchedule or NoExecute");
        }
        return new Taint(taint.group(1), Objects.requireNonNullElse(taint.group(2), ""), taint.group(3));
    }

    private static Map<String, String> proxyEnvironment(Settings settings) {
        Map<String, String> environment = new LinkedHashMap<>();
        for (String name : List.of("http_proxy", "https_proxy")) {
            settings.get(name, proxy -> proxy.matching(PROXY, "a URL such as http://proxy.example:3128"))
                    .ifPresent(url -> environment.put(name.toUpperCase(Locale.ROOT), url));
        }
        String direct = Stream.of("no_proxy", "additional_no_proxy")
                .flatMap(name -> settings.each(name, Setting::items, Setting::text).stream())
                .flatMap(text -> Arrays.stream(text.split("[,\\s]+")))
                .filter(entry -> !entry.isEmpty())
                .collect(Collectors.joining(","));
        if (!direct.isEmpty()) {
            environment.put("NO_PROXY", direct);
        }
        return Collections.unmodifiableMap(environment);
    }
}
