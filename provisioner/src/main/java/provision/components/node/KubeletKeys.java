package provision.components.node;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import provision.cluster.Component;
import provision.cluster.Flag;
import provision.cluster.Node;
import provision.diagnostic.Origin;

/** The keys of the kubelet's configuration as the flags that they stand for, so that one set of rules judges both. */
public final class KubeletKeys {
    /** Every other flag is its key with dashes for the capitals and dots. */
    private static final Map<String, String> IRREGULAR = Map.of(
            "authentication.anonymous.enabled",
            "anonymous-auth",
            "authentication.webhook.enabled",
            "authentication-token-webhook",
            "authentication.x509.clientCAFile",
            "client-ca-file",
            "cgroupsPerQOS",
            "cgroups-per-qos",
            "reservedSystemCPUs",
            "reserved-cpus",
            "podPidsLimit",
            "pod-max-pids",
            "staticPodPath",
            "pod-manifest-path",
            "runOnce",
            "runonce");

    private static final Pattern SECTION =
            Pattern.compile("authentication(\\.(anonymous|webhook|x509))?|authorization|logging");

    private static final String OF_KEY = "kubelet_config.";

    private KubeletKeys() {}

    /** By key, with dots between the levels. */
    public static Map<String, Flag> asFlags(Map<?, ?> configuration, @Nullable Origin origin) {
        Map<String, Flag> flags = new LinkedHashMap<>();
        collect("", configuration, origin, flags);
        return flags;
    }

    /** Of the inventory's {@code kubelet_config}. */
    public static Map<String, Flag> asFlags(Node node) {
        Map<String, Flag> flags = new LinkedHashMap<>();
        node.kubeletConfig()
                .forEach((key, value) -> flags.putAll(
                        asFlags(Map.of(key, value), node.origins().getOrDefault(OF_KEY + key, origin(node)))));
        return flags;
    }

    /** That of the key which a complaint is about, if that has a variable of its own. */
    public static Origin origin(Node node, String complaint) {
        List<String> keys = node.kubeletConfig().keySet().stream()
                .filter(key -> node.origin(OF_KEY + key) != null)
                .toList();
        String said = complaint.toLowerCase(Locale.ROOT).replaceAll("[- ]", "");
        return keys.stream()
                .filter(key -> said.contains(key.toLowerCase(Locale.ROOT).replaceFirst("s$", ""))
                        || (key.endsWith("Reserved") && said.contains("reserv"))
                        || node.kubeletConfig().size() == 1)
                .findFirst()
                .map(key -> node.origin(OF_KEY + key))
                .orElse(origin(node));
    }

    private static Origin origin(Node node) {
        return Stream.of("kubelet_config", "kubelet_config_extra_args", Component.KUBELET.variable(), "")
                .map(node::origin)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(new Origin("the inventory", 0, ""));
    }

    private static void collect(String prefix, Map<?, ?> section, @Nullable Origin origin, Map<String, Flag> flags) {
        section.forEach((name, value) -> {
            String key = prefix + name;
            if (value instanceof Map<?, ?> inner && SECTION.matcher(key).matches()) {
                collect(key + ".", inner, origin, flags);
            } else {
                String flag = IRREGULAR.getOrDefault(
                        key,
                        key.replaceAll("(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|\\.", "-")
                                .toLowerCase(Locale.ROOT));
                flags.put(key, new Flag(flag, text(value, key.matches("eviction(Hard|Soft)") ? "<" : "="), origin));
            }
        });
    }

    private static String text(@Nullable Object value, String separator) {
        if (value instanceof Map<?, ?> map) {
            return map.entrySet().stream()
                    .map(entry -> entry.getKey() + separator + text(entry.getValue(), "="))
                    .sorted()
                    .collect(Collectors.joining(","));
        }
        return value instanceof List<?> list
                ? list.stream().map(item -> text(item, "=")).collect(Collectors.joining(","))
                : Objects.toString(value, "");
    }
}
