package provision.artifacts.download;

import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import provision.artifacts.ArtifactRequest;
import provision.artifacts.Release;
import provision.artifacts.Releases;
import provision.artifacts.Unpacker;
import provision.cluster.Cluster;

/**
 * A binary or an archive that upstream publishes.
 *
 * @param wants of one architecture, and all in the same file
 */
record ReleaseFile(Release release, List<ArtifactRequest> wants, Map<String, String> pins, Cluster cluster)
        implements Parcel {
    private static final Pattern SUM = Pattern.compile("(\\p{XDigit}{64})(?:\\s+\\*?(?:\\S*/)?(\\S+))?");

    @Override
    public String subject() {
        return (isArchive() ? release.name() : first().name()) + " " + first().version() + " " + first().arch();
    }

    @Override
    public String key() {
        return urls().stream()
                .map(url ->
                        url + " " + stated(url).map(Transfers.Expected::sha256).orElse("published"))
                .collect(Collectors.joining(" "));
    }

    @Override
    public URI address() {
        return mirrored(urls().get(0));
    }

    @Override
    public Set<String> names() {
        return wants.stream().map(ArtifactRequest::name).collect(Collectors.toSet());
    }

    @Override
    public Map<String, Path> open(Transfers transfers, Path folder, Meter meter)
            throws Fault, IOException, InterruptedException {
        List<Fault> absent = new ArrayList<>();
        for (String url : urls()) {
            try {
                Optional<Transfers.Expected> stated = stated(url);
                Transfers.Expected expected = stated.isPresent() ? stated.get() : published(url, transfers, meter);
                Path file = folder.resolve(expected.sha256());
                transfers.file(transfers.plain(), mirrored(url), expected, Unpacker.USUAL_LIMIT, file, meter);
                return isArchive() ? unpack(file, mirrored(url), folder) : Map.of(first().name(), file);
            } catch (Fault fault) {
                if (fault.kind != Fault.Kind.NOT_FOUND) {
                    throw fault;
                }
                absent.add(fault);
            }
        }
        throw absent.get(0);
    }

    private Map<String, Path> unpack(Path archive, URI url, Path folder) throws Fault {
        Map<String, String> names = new HashMap<>();
        release.holds()
                .keySet()
                .forEach(name ->
                        names.put(release.member(new ArtifactRequest(name, first().arch(), first().version())), name));
        Map<String, Path> files = new Unpacker(archive, Fault.shown(url), Unpacker.USUAL_LIMIT)
                .extract(folder.resolve("unpacked"), entry -> Optional.ofNullable(names.get(entry)));
        for (ArtifactRequest want : wants) {
            if (!files.containsKey(want.name())) {
                throw new Fault(Fault.Kind.CONTENT, url, Fault.shown(url) + " has no " + release.member(want));
            }
        }
        return files;
    }

    private Optional<Transfers.Expected> stated(String url) {
        Map<String, String> given = cluster.downloads().sums();
        return Stream.of(
                        expected(
                                isArchive() ? null : cluster.binarySums().get(first().name()),
                                "which artifacts." + first().name() + ".sha256 gives"),
                        expected(given.getOrDefault(url, given.get(fileName(url))), "which download_checksums gives"),
                        expected(pins.get(url), "which provision pins"))
                .flatMap(Optional::stream)
                .findFirst();
    }

    private static Optional<Transfers.Expected> expected(@Nullable String sum, String source) {
        return Optional.ofNullable(sum).map(known -> new Transfers.Expected(known, source));
    }

    private Transfers.Expected published(String url, Transfers transfers, Meter meter)
            throws Fault, InterruptedException {
        if (release.sums().isEmpty()) {
            throw new Fault(
                    Fault.Kind.UNVERIFIABLE,
                    mirrored(url),
                    "none is pinned for " + url + ", and upstream publishes none; pinned are "
                            + String.join(", ", Releases.builtIn().known(release)));
        }
        URI list = mirrored(Release.fill(release.sums(), first()).replace("{url}", url));
        String text;
        try {
            text = new String(transfers.bytes(transfers.plain(), list, Map.of(), meter), StandardCharsets.UTF_8);
        } catch (Fault fault) {
            if (fault.kind != Fault.Kind.NOT_FOUND) {
                throw fault;
            }
            // A version that does not exist is far likelier than a release without sums, and has another fix.
            try (Http.Response file = transfers.plain().get(mirrored(url), Map.of("Range", "bytes=0-0"))) {
                throw file.status() >= 400
                        ? file.refusal()
                        : new Fault(Fault.Kind.UNVERIFIABLE, list, "none is pinned, and " + fault.detail());
            }
        }
        boolean own = release.sums().startsWith("{url}");
        return text.lines()
                .map(line -> SUM.matcher(line.strip()))
                .filter(Matcher::matches)
                .filter(line -> line.group(2) == null ? own : line.group(2).equals(fileName(url)))
                .map(line -> new Transfers.Expected(
                        line.group(1).toLowerCase(Locale.ROOT), "which " + Fault.shown(list) + " gives"))
                .findFirst()
                .orElseThrow(() -> new Fault(
                        Fault.Kind.UNVERIFIABLE,
                        list,
                        "none is pinned, and " + Fault.shown(list) + " has none for " + fileName(url)));
    }

    /** Where the inventory gives the sum of one of several builds, that is the build which it means. */
    private List<String> urls() {
        Map<String, String> given = cluster.downloads().sums();
        String own = fileName(Release.fill(cluster.downloads().urls().getOrDefault(release.name(), ""), first()));
        List<String> builds =
                release.urls().stream().map(url -> Release.fill(url, first())).toList();
        return builds.stream()
                .filter(url -> fileName(url).equals(own)
                        || builds.stream().noneMatch(each -> fileName(each).equals(own)))
                .sorted(Comparator.comparing(url -> !given.containsKey(url) && !given.containsKey(fileName(url))))
                .toList();
    }

    private URI mirrored(String url) {
        Map<String, String> given = cluster.downloads().urls();
        String own = given.getOrDefault(first().name(), given.getOrDefault(release.name(), ""));
        // The control plane's binaries have no place at a URL that names the kubelet alone.
        if (!own.isEmpty()
                && (isArchive()
                        || own.contains("{name}")
                        || given.containsKey(first().name())
                        || first().name().equals("kubelet"))) {
            String filled = Release.fill(own, first());
            List<String> builds = urls();
            String build = builds.stream()
                    .filter(each -> fileName(each).equals(fileName(filled)))
                    .findFirst()
                    .orElse(builds.get(0));
            if (url.startsWith(build) || !release.sums().startsWith("{url}")) {
                return URI.create(
                        url.startsWith(build)
                                ? filled + url.substring(build.length())
                                : filled.replaceFirst("[^/]*$", "") + fileName(url));
            }
        }
        return new Mirrors(cluster.downloads().mirrors()).file(URI.create(url));
    }

    private boolean isArchive() {
        return !release.member(first()).isEmpty();
    }

    private ArtifactRequest first() {
        return wants.get(0);
    }

    private static String fileName(String url) {
        return url.substring(url.lastIndexOf('/') + 1);
    }
}
