package provision.artifacts;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.Yaml;
import provision.io.JarText;
import provision.kube.Version;

/**
 * The upstream releases that provision knows.
 *
 * @param pins the sha256 of files by URL, and of images by name
 */
public record Releases(List<Release> all, Map<String, String> pins) {
    private static final Lazy<Releases> BUILT_IN = new Lazy<>(Releases::read);

    private static final Pattern VERSION_IN_URL = Pattern.compile("/v(\\d+\\.\\d+\\.\\d+)/");

    public static Releases builtIn() {
        return BUILT_IN.get();
    }

    private static Releases read() {
        Map<String, Map<String, Object>> entries = new Yaml().load(JarText.read("releases.yaml"));
        List<Release> all = new ArrayList<>();
        Map<String, Map<?, ?>> branches = new Yaml().load(JarText.read("branches.yaml"));
        entries.forEach((name, entry) -> all.add(
                release(name, entry, branches.containsKey(name) ? Branches.read(branches.get(name)) : Branches.NONE)));
        Map<String, String> pins = new HashMap<>();
        JarText.read("releases.sha256")
                .lines()
                .filter(line -> !line.startsWith("#"))
                .forEach(line -> pins.put(line.substring(66), line.substring(0, 64)));
        return new Releases(List.copyOf(all), Map.copyOf(pins));
    }

    /** The release that holds a binary, a document or an image. A whole reference is a release of its own. */
    public Optional<Release> holding(String name) {
        if (name.contains(":")) {
            return Optional.of(
                    new Release(name, "", "", "", List.of(), "", "", name, Map.of(), Map.of(name, ""), Branches.NONE));
        }
        return all.stream().filter(release -> release.holds().containsKey(name)).findFirst();
    }

    /**
     * The inventory's version, else the cluster's, else the default. Two numbers mean the patch that the cluster runs,
     * else the newest that is known here, so that a newer provision leaves such a cluster alone too.
     */
    public String version(Release release, @Nullable String asked, @Nullable String running) {
        if (asked == null) {
            return Objects.requireNonNullElse(running, release.version());
        }
        // The tags of pause do have two numbers.
        if (!asked.matches("\\d+\\.\\d+") || release.name().equals("pause")) {
            return asked;
        }
        if (running != null && running.startsWith(asked + ".")) {
            return running;
        }
        return newest(release, asked);
    }

    /** As far towards the default as upstream lets one upgrade go. What is newer than the default stays. */
    public String next(Release release, String running) {
        if (Versions.compare(running, release.version()) >= 0) {
            return running;
        }
        return Version.find(running)
                .flatMap(from -> release.branches()
                        .stopBetween(from, Version.find(release.version()).orElseThrow()))
                .map(stop -> newest(release, stop.branch()))
                .orElse(release.version());
    }

    /** The newest patch of a minor version that is known here; the two numbers if there is none. */
    public String newest(Release release, String branch) {
        return known(release).stream()
                .filter(version -> version.startsWith(branch + "."))
                .max(Versions::compare)
                .orElse(branch);
    }

    /** The default, and the versions that are pinned. */
    public List<String> known(Release release) {
        Stream<String> pinned = release.urls().stream()
                .map(url -> url.substring(0, url.indexOf("v{version}")))
                .flatMap(start -> pins.keySet().stream().filter(url -> url.startsWith(start)))
                .flatMap(url -> VERSION_IN_URL.matcher(url).results().limit(1))
                .map(match -> match.group(1));
        return Stream.concat(Stream.of(release.version()), pinned)
                .distinct()
                .sorted(Versions::compare)
                .toList();
    }

    private static Release release(String name, Map<String, Object> entry, Branches branches) {
        UnaryOperator<String> text = key -> entry.getOrDefault(key, "").toString();
        return new Release(
                name,
                text.apply("variable"),
                text.apply("version"),
                text.apply("oldest"),
                ((List<?>) entry.getOrDefault("url", List.of()))
                        .stream().map(Object::toString).toList(),
                text.apply("sums"),
                text.apply("repository"),
                text.apply("image"),
                texts(entry.get("before")),
                texts(entry.get("holds")),
                branches);
    }

    private static Map<String, String> texts(@Nullable Object mapping) {
        Map<String, String> texts = new LinkedHashMap<>();
        if (mapping instanceof Map<?, ?> entries) {
            entries.forEach((key, value) -> texts.put(key.toString(), value.toString()));
        }
        return Collections.unmodifiableMap(texts);
    }
}
