package provision.cluster;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import provision.kube.Documents;

/** Reads the settings of the admission plugins into the one file that the apiserver takes for them all. */
final class Admission {
    private static final String SECURITY = "kube_pod_security_";
    private static final String LIMITS = "kube_apiserver_admission_event_rate_limits";
    private static final String SELECTOR = "kube_apiserver_admission_plugins_podnodeselector_default_node_selector";
    private static final String QUOTA = "kube_resource_quota_limited_resources";
    private static final String API = "apiserver.config.k8s.io/v1";

    private Admission() {}

    static Optional<Flag> read(Settings settings) {
        Map<String, Map<String, Object>> plugins = new LinkedHashMap<>();
        Map<String, Object> security = podSecurity(settings);
        if (settings.get(SECURITY + "use_default", Setting::bool).orElse(false)) {
            plugins.put(SECURITY + "use_default", plugin("PodSecurity", security));
        }
        List<Map<String, Object>> limits =
                settings.each(LIMITS, map -> map.entries().values(), Admission::limit);
        if (!limits.isEmpty()) {
            plugins.put(
                    LIMITS,
                    plugin(
                            "EventRateLimit",
                            Documents.map(
                                    "apiVersion",
                                    "eventratelimit.admission.k8s.io/v1alpha1",
                                    "kind",
                                    "Configuration",
                                    "limits",
                                    limits)));
        }
        settings.get(SELECTOR, Setting::text)
                .ifPresent(selector -> plugins.put(
                        SELECTOR,
                        plugin(
                                "PodNodeSelector",
                                Map.of(
                                        "podNodeSelectorPluginConfig",
                                        Map.of("clusterDefaultNodeSelector", selector)))));
        List<Object> limited = settings.each(QUOTA, Setting::items, Setting::plain);
        if (!limited.isEmpty()) {
            plugins.put(
                    QUOTA,
                    plugin(
                            "ResourceQuota",
                            Documents.map(
                                    "apiVersion",
                                    API,
                                    "kind",
                                    "ResourceQuotaConfiguration",
                                    "limitedResources",
                                    limited)));
        }
        return plugins.keySet().stream()
                .findFirst()
                .map(first -> FlagReader.holding(
                        Component.APISERVER,
                        "admission-control-config-file",
                        Documents.yaml(Documents.map(
                                "apiVersion",
                                API,
                                "kind",
                                "AdmissionConfiguration",
                                "plugins",
                                List.copyOf(plugins.values()))),
                        settings.origin(first),
                        false));
    }

    private static Map<String, Object> plugin(String name, Map<String, ?> configuration) {
        return Documents.map("name", name, "configuration", configuration);
    }

    private static Map<String, Object> podSecurity(Settings settings) {
        Map<String, Object> defaults = new LinkedHashMap<>();
        for (String mode : List.of("enforce", "audit", "warn")) {
            Row row = VariableTable.row(SECURITY + "default_" + mode);
            defaults.put(
                    mode,
                    settings.get(row.name(), level -> Form.read(row, level)).orElse(row.text("default")));
            defaults.put(
                    mode + "-version",
                    settings.get(row.name() + "_version", Admission::version).orElse("latest"));
        }
        return Documents.map(
                "apiVersion",
                "pod-security.admission.config.k8s.io/v1",
                "kind",
                "PodSecurityConfiguration",
                "defaults",
                defaults,
                "exemptions",
                Documents.map(
                        "usernames", settings.each(SECURITY + "exemptions_usernames", Setting::words, Setting::text),
                        "runtimeClasses",
                                settings.each(
                                        SECURITY + "exemptions_runtime_class_names", Setting::words, Setting::text),
                        "namespaces",
                                settings.get(SECURITY + "exemptions_namespaces", Admission::namespaces)
                                        .orElse(List.of("kube-system"))));
    }

    private static String version(Setting setting) {
        return setting.matching(Pattern.compile("latest|v?1\\.\\d+"), "latest, or a version such as v1.34")
                .replaceFirst("^1", "v1");
    }

    private static List<String> namespaces(Setting setting) {
        List<String> names = setting.words().stream().map(Setting::text).toList();
        if (!names.contains("kube-system")) {
            throw setting.invalid("a list that includes kube-system, where the cluster's own pods run");
        }
        return names;
    }

    private static Map<String, Object> limit(Setting limit) {
        limit.allowOnly("type", "qps", "burst", "cache_size");
        Map<String, Object> result = Documents.map(
                "type",
                        limit.require("type")
                                .matching(
                                        Pattern.compile("Server|Namespace|User|SourceAndObject"),
                                        "one of Server, Namespace, User, SourceAndObject"),
                "qps", limit.require("qps").number(),
                "burst", limit.require("burst").number());
        limit.find("cache_size").ifPresent(size -> result.put("cacheSize", size.number()));
        return result;
    }
}
