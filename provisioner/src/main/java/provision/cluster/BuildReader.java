package provision.cluster;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.inventory.Inventory;
import provision.inventory.KnownGroups;
import provision.ssh.SshTarget;

/** Reads the {@code build} entries of {@code artifacts}, and the group {@code build}. */
final class BuildReader {
    private static final Pattern MODULE = Pattern.compile("[a-z0-9][a-z0-9.-]*\\.[a-z0-9-]+(/[\\w.~+-]+)*");
    private static final Pattern PACKAGE = Pattern.compile("(?!.*\\.\\.)[\\w.][\\w.~+/-]*");
    private static final Pattern VERSION = Pattern.compile("v?\\d+\\.\\d+\\.\\d+([-+][0-9A-Za-z.+-]+)?");
    private static final Pattern COMMIT = Pattern.compile("[0-9a-f]{12,40}");
    private static final Pattern VARIABLE = Pattern.compile("(?!GOOS$|GOARCH$)[A-Za-z_]\\w*");

    private BuildReader() {}

    /** The build host is read only if something is built, since the group may serve another tool. */
    static Builds read(
            Inventory inventory,
            SharedSettings shared,
            Function<Inventory.Host, SshTarget> ssh,
            Set<Finding> findings) {
        Map<String, Recipe> recipes = shared.get("artifacts", artifacts -> recipes(artifacts, findings))
                .orElse(Map.of());
        List<Inventory.Host> hosts = inventory.hosts().stream()
                .filter(host -> host.groups().contains(KnownGroups.BUILD))
                .toList();
        if (recipes.isEmpty() || hosts.isEmpty()) {
            return new Builds(recipes, null);
        }
        if (hosts.size() > 1) {
            findings.add(Finding.warning("build-hosts", "the group build has several hosts, and only the first builds")
                    .seen(hosts.stream().map(Inventory.Host::name).collect(Collectors.joining(", ")))
                    .from(inventory.groups().get(KnownGroups.BUILD))
                    .fix("keep only the one with the most memory"));
        }
        return new Builds(recipes, ssh.apply(hosts.get(0)));
    }

    private static Map<String, Recipe> recipes(Setting artifacts, Set<Finding> findings) {
        Map<String, Recipe> recipes = new LinkedHashMap<>();
        artifacts.entries().forEach((binary, source) -> {
            try {
                if (source.entries().containsKey("build")) {
                    recipes.put(binary, recipe(binary, source));
                }
            } catch (Failure failure) {
                findings.addAll(failure.findings());
            }
        });
        return Collections.unmodifiableMap(recipes);
    }

    private static Recipe recipe(String binary, Setting source) {
        if (List.of("pause", "coredns", "busybox", "haproxy").contains(binary)) {
            throw new Failure(source.unsupported(
                    "an image built from source", "build the image yourself, and put its archive in artifacts_dir"));
        }
        source.allowOnly("build", "sha256");
        Setting build = source.require("build");
        build.allowOnly("dir", "module", "version", "package", "ldflags", "env");
        Optional<Setting> module = build.find("module");
        if (module.isPresent() == build.find("dir").isPresent()) {
            throw build.invalid("a map with either dir, or module and version");
        }
        Optional<Setting> version = module.isPresent() ? Optional.of(build.require("version")) : build.find("version");
        Map<String, String> environment = new TreeMap<>();
        build.find("env")
                .ifPresent(env -> env.entries()
                        .forEach((name, value) -> environment.put(
                                value.with(Setting.shown(name))
                                        .matching(VARIABLE, "an environment variable other than GOOS and GOARCH"),
                                value.text())));
        return new Recipe(
                binary,
                build.find("dir").map(Setting::localPath).orElse(null),
                module.map(path -> path.matching(MODULE, "a module path such as github.com/flannel-io/flannel"))
                        .orElse(null),
                version.map(setting -> version(setting, module.isPresent())).orElse(null),
                build.find("package")
                        .map(path -> path.matching(PACKAGE, "one package within the source, such as ./cmd/kubelet"))
                        .orElse(null),
                build.find("ldflags").map(Setting::text).orElse(""),
                Collections.unmodifiableMap(environment),
                build.origin());
    }

    /** A branch or "latest" would mean other source tomorrow, under the same key in the cache. */
    private static String version(Setting version, boolean ofModule) {
        if (ofModule && COMMIT.matcher(version.text()).matches()) {
            return version.text();
        }
        return "v"
                + version.matching(VERSION, "an exact version such as v0.28.9" + (ofModule ? ", or a commit" : ""))
                        .replaceFirst("^v", "");
    }
}
