package provision.artifacts;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import provision.artifacts.BundleManifest.Item;
import provision.artifacts.BundleManifest.Kind;
import provision.cluster.Cluster;
import provision.cluster.Downloads;
import provision.cluster.Recipe;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;

/** Serves a cluster whose {@code artifacts_dir} is a bundle. It takes every want, so that nothing is downloaded or built. */
public final class BundledSource implements Source {
    private final Cluster cluster;
    private final Path file;
    private final Path cacheDir;
    private final LocalArtifacts local;

    private BundledSource(Cluster cluster, Path file, Path cacheDir) {
        this.cluster = cluster;
        this.file = file;
        this.cacheDir = cacheDir;
        this.local = new LocalArtifacts(null, cluster.binaryPaths(), new DiskCache(cacheDir));
    }

    /** Empty unless {@code artifacts_dir} names a file. */
    public static Optional<BundledSource> of(Cluster cluster, Path cacheDir) {
        return Optional.ofNullable(cluster.artifactsDir())
                .filter(Files::isRegularFile)
                .map(file -> new BundledSource(cluster, file, cacheDir));
    }

    /** What tells one {@code artifacts} entry from another on any controller: no folder, and no password. */
    static String override(Cluster cluster, String name) {
        Downloads.Link link = cluster.downloads().links().get(name);
        if (link != null) {
            return "url with sha256 " + link.sha256();
        }
        Recipe recipe = cluster.builds().recipes().get(name);
        if (recipe != null) {
            Path dir = recipe.dir();
            return "build " + (dir == null ? recipe.module() + "@" + recipe.version() : dir.getFileName());
        }
        Path path = cluster.binaryPaths().get(name);
        return path == null ? "" : "path " + path.getFileName();
    }

    /** Reads files as usual, and a preloaded archive that this machine lacks from the bundle. */
    public Artifacts artifacts() {
        return local;
    }

    @Override
    public boolean takes(ArtifactRequest want) {
        Path own = cluster.binaryPaths().get(want.name());
        return own == null || !Files.exists(own);
    }

    @Override
    public Supply obtain(List<ArtifactRequest> wants, Consumer<Progress> progress) {
        Bundle bundle;
        try {
            bundle = Bundle.open(file, cacheDir);
        } catch (Failure failure) {
            absentPreloads().forEach(local::reported);
            return new Supply(
                    Map.of(),
                    failure.findings().stream()
                            .map(finding -> finding.from(cluster.origin("artifacts_dir")))
                            .toList());
        }
        Releases releases = Releases.builtIn();
        BundleManifest manifest = bundle.manifest();
        Map<ArtifactRequest, Path> files = new HashMap<>();
        Map<Lack, Set<String>> lacks = new LinkedHashMap<>();
        Map<ArtifactRequest, String> released = new HashMap<>();
        for (ArtifactRequest want : wants) {
            Optional<Item> item = manifest.find(want.isImage() ? Kind.IMAGE : Kind.BINARY, want.name(), want.arch());
            Optional<Lack> lack = item.isEmpty() ? Optional.of(absent(want, manifest)) : unlike(item.get(), releases);
            if (lack.isPresent()) {
                lacks.computeIfAbsent(lack.get(), key -> new LinkedHashSet<>())
                        .add(want.isImage() ? "the " + want.name() + " image" : want.name());
            } else {
                files.put(want, bundle.path(item.orElseThrow()));
                if (item.get().release().equals(want.version())) {
                    released.put(want, "");
                }
            }
        }
        List<String> unplaced = placePreloads(bundle);
        if (!unplaced.isEmpty()) {
            lacks.put(
                    new Lack("archives of preload_images", "neither it nor this machine has", "preload_images", ""),
                    new LinkedHashSet<>(unplaced));
        }
        List<Finding> findings = new ArrayList<>();
        lacks.forEach((lack, names) -> findings.add(Finding.error("bundle-lacks", "the bundle lacks " + lack.what())
                .seen(file + ": " + lack.seen() + " " + String.join(", ", names))
                .from(cluster.origin(lack.variable()))
                .fix("where the files can be had, run \"provision bundle\" on this inventory without the bundle as"
                        + " artifacts_dir" + lack.otherwise())));
        return new Supply(files, released, findings);
    }

    private record Lack(String what, String seen, String variable, String otherwise) {}

    private static Lack absent(ArtifactRequest want, BundleManifest manifest) {
        if (!manifest.architectures().contains(want.arch())) {
            String others = String.join(",", manifest.architectures());
            return new Lack(
                    "the architecture " + want.arch(),
                    "it was made for " + others + ", and " + want.arch() + " hosts need",
                    "artifacts_dir",
                    ", with --arch " + others + "," + want.arch());
        }
        String seen = "for " + want.arch() + " it does not hold";
        return want.name().contains("flannel")
                ? new Lack(
                        "flannel",
                        seen,
                        "kube_network_plugin",
                        "; or set kube_network_plugin as it was for this bundle")
                : new Lack("files that the hosts need", seen, "artifacts_dir", ", and without --limit");
    }

    private Optional<Lack> unlike(Item item, Releases releases) {
        String override = override(cluster, item.name());
        if (!override.isEmpty()) {
            return Optional.of(new Lack(
                            "what artifacts." + item.name() + " names",
                            "the inventory has \"" + override + "\", and the bundle "
                                    + (item.override().isEmpty() ? "the usual" : "\"" + item.override() + "\" as"),
                            "artifacts",
                            "; or remove that entry, to use the bundle's"))
                    .filter(lack -> !override.equals(item.override()));
        }
        String variable = releases.holding(item.name()).map(Release::variable).orElse("");
        String asked = cluster.versions().get(variable);
        // As in a folder, no variable governs a tool or an image that was not downloaded by it.
        String held = item.release().isEmpty() && Versions.variable(item.name()).equals(variable)
                ? item.version()
                : item.release();
        if (asked == null || held.isEmpty() || held.equals(asked) || Versions.satisfies(held, asked)) {
            return Optional.empty();
        }
        return Optional.of(new Lack(
                "the version that " + variable + " asks for",
                variable + " is " + asked + ", and it holds " + held + " of",
                variable,
                "; or set " + variable + ": " + held));
    }

    /** Returns those that are nowhere. */
    private List<String> placePreloads(Bundle bundle) {
        List<String> unplaced = new ArrayList<>();
        for (Path path : absentPreloads()) {
            Optional<Item> packed = bundle.manifest().items().stream()
                    .filter(item -> item.kind() == Kind.PRELOAD && path.endsWith(item.name()))
                    .max(Comparator.comparing(item -> item.name().length()));
            if (packed.isPresent()) {
                local.standIn(path, bundle.path(packed.get()));
            } else {
                local.reported(path);
                unplaced.add(path.toString());
            }
        }
        return unplaced;
    }

    private List<Path> absentPreloads() {
        return cluster.nodes().stream()
                .flatMap(node -> node.preloadImages().stream())
                .distinct()
                .filter(path -> !Files.exists(path))
                .toList();
    }
}
