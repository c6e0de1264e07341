package provision.artifacts;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import provision.diagnostic.Failure;

/** Finds artifacts in {@code artifacts_dir}, and keeps one object per file so that each is read once. */
final class LocalArtifacts implements Artifacts {

    private final @Nullable Path folder;
    private final Map<String, Path> overrides;
    private final DiskCache cache;
    private final Map<Map.Entry<String, Path>, Binary> binaries = new ConcurrentHashMap<>();
    private final Map<Path, List<StatedSum>> sums = new ConcurrentHashMap<>();
    private final Map<Path, Lazy<LocalImage>> archives = new ConcurrentHashMap<>();
    private final Set<Path> reported = ConcurrentHashMap.newKeySet();

    LocalArtifacts(@Nullable Path folder, Map<String, Path> overrides, DiskCache cache) {
        this.folder = folder;
        this.overrides = Map.copyOf(overrides);
        this.cache = cache;
    }

    @Override
    public Optional<Binary> binary(String name, String arch) {
        return candidates(name, arch).stream()
                .filter(Files::isRegularFile)
                .findFirst()
                .map(path -> program(name, path));
    }

    @Override
    public Binary program(String name, Path file) {
        return binaries.computeIfAbsent(Map.entry(name, file), key -> new LocalBinary(name, file, cache));
    }

    @Override
    public Optional<Image> image(String role, String arch) {
        List<LocalImage> found = places("images", arch).stream()
                .flatMap(images -> files(images).stream()
                        .flatMap(file -> intact(file).flatMap(image -> image.as(role)).stream())
                        .sorted((a, b) -> Versions.compare(tag(b), tag(a))))
                .toList();
        return found.stream()
                .filter(image -> image.runsOn(arch))
                .findFirst()
                .or(() -> found.stream().findFirst())
                .map(Image.class::cast);
    }

    @Override
    public LocalImage archive(Path file) {
        return archives.computeIfAbsent(file, key -> new Lazy<>(() -> LocalImage.read(new LocalFile(file, cache))))
                .get();
    }

    @Override
    public List<StatedSum> statedSums(Path file) {
        return sums.computeIfAbsent(file, key -> ChecksumFiles.about(file, folder));
    }

    @Override
    public String searched(String name, String arch) {
        boolean image = ArtifactRequest.isImage(name);
        List<Path> places = image ? places("images", arch) : candidates(name, arch);
        if (places.isEmpty()) {
            return "artifacts_dir is not set";
        }
        if (folder != null && places.get(0).startsWith(folder) && !Files.isDirectory(folder)) {
            return "artifacts_dir is " + folder + ", which "
                    + (Files.exists(folder) ? "is no folder" : "does not exist");
        }
        String where = places.stream().map(Path::toString).collect(Collectors.joining(" and "));
        if (!image) {
            return "looked for " + where;
        }
        return "looked in " + where
                + places.stream()
                        .flatMap(images -> files(images).stream())
                        .map(file -> "\n" + describe(file))
                        .collect(Collectors.joining());
    }

    @Override
    public List<Image> preloads(List<Path> files) {
        return Artifacts.super.preloads(
                files.stream().filter(file -> !reported.contains(file)).toList());
    }

    /** Keeps preflight from reporting a preloaded archive a second time. */
    void reported(Path named) {
        reported.add(named);
    }

    /** Has {@link #archive} read another file for one that the inventory names. */
    void standIn(Path named, Path file) {
        archives.put(named, new Lazy<>(() -> LocalImage.read(new LocalFile(file, cache))));
    }

    /** An override that is missing does not fall back: the user would get a binary that they meant to replace. */
    private List<Path> candidates(String name, String arch) {
        Path override = overrides.get(name);
        return override == null ? places(name, arch) : List.of(override);
    }

    private List<Path> places(String name, String arch) {
        return folder == null
                ? List.of()
                : List.of(folder.resolve("linux-" + arch).resolve(name), folder.resolve(name));
    }

    private Optional<LocalImage> intact(Path file) {
        try {
            return Optional.of(archive(file));
        } catch (Failure e) {
            // The folder may hold checksums or notes. If a role stays unfilled, searched() says what was passed over.
            return Optional.empty();
        }
    }

    private String describe(Path file) {
        try {
            return file + " holds " + String.join(", ", archive(file).references());
        } catch (Failure e) {
            return e.findings().get(0).evidence();
        }
    }

    private static String tag(Image image) {
        String reference = image.references().get(0);
        return reference.substring(reference.lastIndexOf('/') + 1);
    }

    private static List<Path> files(Path images) {
        if (!Files.isDirectory(images)) {
            return List.of();
        }
        try (Stream<Path> files = Files.list(images)) {
            return files.filter(Files::isRegularFile).sorted().toList();
        } catch (IOException e) {
            throw LocalFile.unreadable(images, e);
        }
    }
}
