package provision.artifacts.download;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import provision.artifacts.ArtifactRequest;
import provision.artifacts.Helm;
import provision.artifacts.Progress;
import provision.artifacts.Release;
import provision.artifacts.Releases;
import provision.artifacts.Source;
import provision.artifacts.Supply;
import provision.artifacts.Versions;
import provision.cluster.Chart;
import provision.cluster.Cluster;
import provision.cluster.Downloads;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;

/** The source of the {@code artifacts} entries with a URL, and where no {@code artifacts_dir} is set of all the rest. */
public final class Downloader implements Source {
    private final Cluster cluster;
    private final Store store;
    private final Supplier<Releases> catalogue;
    private final @Nullable Transfers transfers;
    private @Nullable Helm helm;

    Downloader(Cluster cluster, Path cache, Supplier<Releases> catalogue, @Nullable Transfers transfers) {
        this.cluster = cluster;
        this.store = new Store(cache);
        this.catalogue = catalogue;
        this.transfers = transfers;
    }

    public static Downloader online(Cluster cluster, Path cache, Map<String, String> environment) {
        return new Downloader(
                cluster,
                cache,
                Releases::builtIn,
                new Transfers(
                        environment,
                        Patience.USUAL,
                        new Credentials(cluster.downloads().runtimes())));
    }

    /** Delivers what the cache has, and says nothing of what it lacks. */
    public static Downloader offline(Cluster cluster, Path cache) {
        return new Downloader(cluster, cache, Releases::builtIn, null);
    }

    @Override
    public Source with(Helm program) {
        helm = program;
        return this;
    }

    @Override
    public boolean takes(ArtifactRequest want) {
        // Like a link, a chart of the user's names its own server.
        if (usersChart(want).isPresent()) {
            return cluster.artifactsDir() == null
                    || !Files.exists(cluster.artifactsDir().resolve(want.name()));
        }
        if (cluster.artifactsDir() == null) {
            return !cluster.binaryPaths().containsKey(want.name());
        }
        return cluster.downloads().links().containsKey(want.name());
    }

    @Override
    public Supply obtain(List<ArtifactRequest> wants, Consumer<Progress> progress) throws InterruptedException {
        Releases releases = catalogue.get();
        Map<ArtifactRequest, Path> files = new HashMap<>();
        Map<Parcel, Finding> failed = new LinkedHashMap<>();
        Set<Finding> findings = new LinkedHashSet<>();

        Map<ArtifactRequest, Parcel> linked = linked(wants, releases);
        deliver(linked, progress, files, failed);

        // A companion goes on to its release only if the archive turned out to lack it.
        List<ArtifactRequest> rest = new ArrayList<>();
        for (ArtifactRequest want : wants) {
            Parcel link = linked.get(want);
            if (link == null
                    || !(files.containsKey(want)
                            || failed.containsKey(link)
                            || link.names().contains(want.name()))) {
                (usersChart(want).isPresent() ? Optional.<Finding>empty() : objection(want, releases))
                        .ifPresentOrElse(findings::add, () -> rest.add(want));
            }
        }
        Map<ArtifactRequest, Parcel> released = released(rest, releases);
        deliver(released, progress, files, failed);
        Map<ArtifactRequest, String> digests = new HashMap<>();
        released.forEach((want, parcel) ->
                digests.put(want, store.sum(parcel.key(), RegistryImage.INDEX).orElse("")));
        findings.addAll(Courier.merge(failed));
        return new Supply(files, digests, List.copyOf(findings));
    }

    private void deliver(
            Map<ArtifactRequest, Parcel> parcels,
            Consumer<Progress> progress,
            Map<ArtifactRequest, Path> files,
            Map<Parcel, Finding> failed)
            throws InterruptedException {
        if (transfers != null) {
            new Courier(store, transfers, progress)
                    .deliver(parcels.values().stream().distinct().toList())
                    .forEach((parcel, finding) -> failed.put(parcel, finding.from(origin(parcel, finding))));
        }
        parcels.forEach(
                (want, parcel) -> store.find(parcel.key(), want.name()).ifPresent(file -> files.put(want, file)));
    }

    /** An archive also serves the rest of its release, since containerd and its shim must be of one version. */
    private Map<ArtifactRequest, Parcel> linked(List<ArtifactRequest> wants, Releases releases) {
        Map<Downloads.Link, Set<String>> names = new LinkedHashMap<>();
        cluster.downloads().links().forEach((name, link) -> {
            if (wants.stream().anyMatch(want -> want.name().equals(name))) {
                names.computeIfAbsent(link, key -> new HashSet<>()).add(name);
            }
        });
        Map<ArtifactRequest, Parcel> parcels = new LinkedHashMap<>();
        names.forEach((link, its) -> {
            Set<String> companions = its.stream()
                    .flatMap(name -> releases.holding(name).stream())
                    .flatMap(release -> release.holds().keySet().stream())
                    .filter(name -> !cluster.downloads().links().containsKey(name))
                    .collect(Collectors.toSet());
            Parcel parcel =
                    new LinkedFile(link, new Mirrors(cluster.downloads().mirrors()).file(link.url()), its, companions);
            wants.stream()
                    .filter(want -> its.contains(want.name()) || companions.contains(want.name()))
                    .forEach(want -> parcels.putIfAbsent(want, parcel));
        });
        return parcels;
    }

    private Map<ArtifactRequest, Parcel> released(List<ArtifactRequest> wants, Releases releases) {
        Map<ArtifactRequest, Parcel> parcels = new LinkedHashMap<>();
        for (ArtifactRequest want : wants) {
            Optional<Chart> users = usersChart(want);
            if (users.isPresent()) {
                parcels.put(
                        want,
                        chart(
                                want,
                                users.get().repository(),
                                users.get().chart(),
                                users.get().origin()));
                continue;
            }
            Release release = releases.holding(want.name()).orElseThrow();
            if (!release.repository().isEmpty()) {
                parcels.put(
                        want, chart(want, release.repository(), release.name(), cluster.origin(release.variable())));
                continue;
            }
            if (release.urls().isEmpty()) {
                parcels.put(want, new RegistryImage(release, want, releases.pins(), cluster.downloads()));
                continue;
            }
            String url = release.urls().get(0);
            List<ArtifactRequest> together = wants.stream()
                    .filter(other -> release.holds().containsKey(other.name())
                            && Release.fill(url, other).equals(Release.fill(url, want)))
                    .toList();
            parcels.put(want, new ReleaseFile(release, together, releases.pins(), cluster));
        }
        return parcels;
    }

    private Optional<Chart> usersChart(ArtifactRequest want) {
        return cluster.addOns().charts().stream()
                .filter(chart -> chart.path() == null && chart.archive().equals(want.name()))
                .findFirst();
    }

    private Parcel chart(ArtifactRequest want, String repository, String name, @Nullable Origin origin) {
        return new ChartFile(
                want.name(),
                repository,
                name,
                want.version(),
                origin,
                cluster.downloads(),
                Objects.requireNonNull(helm));
    }

    /** What can be told without asking a server. */
    private Optional<Finding> objection(ArtifactRequest want, Releases releases) {
        Release release = releases.holding(want.name()).orElse(null);
        if (release == null || !Set.of("amd64", "arm64").contains(want.arch())) {
            return Optional.of(Finding.error(
                            "artifact-missing",
                            "provision knows no release of " + (release == null ? want.name() : "the binaries")
                                    + " for " + want.arch())
                    .seen("releases are downloaded for amd64 and arm64")
                    .fix("put your own in a folder, and set artifacts_dir"));
        }
        Origin origin = cluster.origin(release.variable());
        String version = want.version();
        if (Versions.compare(version, release.oldest()) < 0) {
            return Optional.of(Finding.error(
                            "version-unsupported", release.name() + " " + version + " is older than provision supports")
                    .seen("the oldest is " + release.oldest())
                    .from(origin)
                    .fix("set " + release.variable() + " to " + release.oldest() + " or newer"));
        }
        if (!release.urls().isEmpty() && version.matches("\\d+\\.\\d+")) {
            return Optional.of(Finding.error(
                            "version-incomplete",
                            "provision knows no patch release of " + release.name() + " " + version)
                    .seen("it knows " + String.join(", ", releases.known(release)))
                    .from(origin)
                    .fix("give " + release.variable() + " in full, such as " + version + ".0"));
        }
        return Optional.empty();
    }

    private @Nullable Origin origin(Parcel parcel, Finding finding) {
        if (parcel instanceof ChartFile chart) {
            return chart.origin();
        }
        if (!finding.id().startsWith("download-")) {
            return null;
        }
        if (parcel instanceof LinkedFile) {
            return cluster.origin("artifacts");
        }
        Release release = parcel instanceof ReleaseFile file ? file.release() : ((RegistryImage) parcel).release();
        Origin version = finding.id().equals("download-not-found") ? cluster.origin(release.variable()) : null;
        boolean mirrored = cluster.downloads().mirrors().values().stream()
                .anyMatch(mirror -> Fault.server(mirror).equals(Fault.server(parcel.address())));
        return version == null && mirrored ? cluster.origin("download_mirrors") : version;
    }
}
