package provision.cluster;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.toml.TomlMapper;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.inventory.Value;
import provision.kube.Documents;

/** Reads containerd's configuration, under our name and Kubespray's. */
final class RuntimeReader {
    static final String CRI = ContainerRuntime.CRI;

    /** Version 3 of the format splits the CRI plugin in these. We write version 2, which every containerd reads. */
    private static final List<String> VERSION_3 =
            List.of("io.containerd.cri.v1.runtime", "io.containerd.cri.v1.images");

    /** The keys on which our other files and scripts depend, and what to set in their place. */
    private static final Map<String, String> MANAGED = new TreeMap<>(Map.of(
            "/state", "remove it",
            "/grpc/address", "remove it",
            "/imports", "put those files' settings here",
            "/cri/sandbox_image", "set pod_infra_version, and kube_image_repo",
            "/cri/pinned_images", "set pod_infra_version, and kube_image_repo",
            "/cri/cni", "remove it",
            "/cri/enable_selinux", "set containerd_enable_selinux",
            "/cri/registry/config_path", "set containerd_registries_mirrors",
            "/cri/registry/mirrors", "set containerd_registries_mirrors",
            "/cri/registry/configs", "set containerd_registry_auth"));

    private RuntimeReader() {}

    static ContainerRuntime read(Settings settings, Effects effects) {
        Map<String, Object> runtimes = new LinkedHashMap<>();
        settings.each("containerd_additional_runtimes", Setting::items, RuntimeReader::runtime)
                .forEach(runtimes::putAll);
        Map<String, Object> configuration = Documents.merge(
                effects.configuration(Effects.CONTAINERD),
                runtimes.isEmpty() ? Map.of() : cri(Map.of("containerd", Map.of("runtimes", runtimes))));
        for (String variable : List.of("containerd_extra_args", Effects.CONTAINERD)) {
            configuration = Documents.merge(
                    configuration, settings.get(variable, RuntimeReader::given).orElse(Map.of()));
        }
        RegistryReader registries = new RegistryReader(settings);
        return new ContainerRuntime(
                Collections.unmodifiableMap(configuration), registries.registries(), registries.logins());
    }

    private static Map<String, Object> cri(Map<?, ?> keys) {
        return Map.of("plugins", Map.of(CRI, keys));
    }

    /** Kubespray's examples have an engine and a root, which its template no longer uses. */
    private static Map<String, Object> runtime(Setting runtime) {
        runtime.allowOnly("name", "type", "options", "base_runtime_spec", "engine", "root");
        Map<String, Object> options = new LinkedHashMap<>();
        runtime.find("options")
                .ifPresent(map -> map.entries()
                        .forEach((key, option) -> options.put(
                                key,
                                option.text().matches("(?i)true|false") ? (Object) option.bool() : option.plain())));
        Map<String, Object> keys =
                Documents.map("runtime_type", runtime.require("type").text(), "options", options);
        runtime.find("base_runtime_spec")
                .map(Setting::text)
                .filter(file -> !file.equals("cri-base.json"))
                .ifPresent(
                        file -> keys.put("base_runtime_spec", file.startsWith("/") ? file : "/etc/containerd/" + file));
        return Map.of(runtime.require("name").text(), keys);
    }

    private static Map<String, Object> given(Setting setting) {
        Map<String, Object> keys =
                Documents.merge(setting.value() instanceof Value.Scalar ? toml(setting) : setting.plainMap(), Map.of());
        keys.remove("version");
        if (keys.containsKey("root")) {
            keys.put("root", setting.with(String.valueOf(keys.get("root"))).remoteFolder());
        }
        if (keys.get("plugins") instanceof Map<?, ?> plugins) {
            keys.put("plugins", inVersion2(plugins));
        }
        JsonNode tree = Documents.tree(keys);
        MANAGED.forEach((key, fix) -> {
            if (!tree.at(key.replaceFirst("^/cri/", "/plugins/" + CRI + "/")).isMissingNode()) {
                throw new Failure(Finding.error(
                                "variable-invalid",
                                setting.label() + " sets " + key.substring(1).replace('/', '.')
                                        + ", which provision manages")
                        .from(setting.origin())
                        .fix(fix));
            }
        });
        return keys;
    }

    private static Map<String, Object> inVersion2(Map<?, ?> plugins) {
        Map<String, Object> result = new LinkedHashMap<>();
        plugins.forEach((name, value) -> {
            boolean split = VERSION_3.contains(name.toString()) || name.equals("cri");
            Map<String, Object> keys = value instanceof Map<?, ?> map ? Documents.merge(map, Map.of()) : Map.of();
            for (String moved : List.of("snapshotter", "discard_unpacked_layers", "disable_snapshot_annotations")) {
                if (split && keys.containsKey(moved)) {
                    keys = Documents.merge(
                            keys, Map.of("containerd", Map.of(moved, Objects.requireNonNull(keys.get(moved)))));
                    keys.remove(moved);
                }
            }
            result.putAll(Documents.merge(result, Map.of(split ? CRI : name, keys.isEmpty() ? value : keys)));
        });
        return result;
    }

    private static Map<?, ?> toml(Setting setting) {
        try {
            return new TomlMapper().readValue(setting.lines(), Map.class);
        } catch (JsonProcessingException malformed) {
            throw setting.invalid("a map, or valid TOML"
                    + (malformed.getLocation() == null
                            ? ""
                            : ", which its line " + malformed.getLocation().getLineNr() + " is not"));
        }
    }
}
