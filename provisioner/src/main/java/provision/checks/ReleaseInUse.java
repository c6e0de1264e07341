package provision.checks;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import provision.artifacts.Binary;
import provision.artifacts.Release;
import provision.artifacts.Releases;
import provision.artifacts.Versions;
import provision.cluster.Cluster;
import provision.diagnostic.Failure;
import provision.kube.Version;
import provision.plan.Machine;
import provision.plan.Site;

/**
 * An upstream release at the version that a run gives some hosts.
 *
 * @param downloaded false where its files are the user's own, from a folder, a bundle, a URL or a build
 */
public record ReleaseInUse(Release release, String version, boolean downloaded, List<String> hosts) {
    private static final Releases RELEASES = Releases.builtIn();

    /** Those of the hosts within the limit. Of the user's own files, only programs that state their version count. */
    public static List<ReleaseInUse> on(Site site) {
        Map<ReleaseInUse, Set<String>> hosts = new LinkedHashMap<>();
        for (Machine host : site.targeted()) {
            Stream.of(site.binaries(host), site.images(host), site.documents(host))
                    .flatMap(List::stream)
                    .flatMap(name -> of(site, host, name).stream())
                    .forEach(use -> hosts.computeIfAbsent(use, key -> new LinkedHashSet<>())
                            .add(host.name()));
        }
        return hosts.entrySet().stream()
                .map(entry -> entry.getKey().usedBy(List.copyOf(entry.getValue())))
                .toList();
    }

    /** The release of a program that hosts run. */
    public static Release holding(String binary) {
        return RELEASES.holding(binary).orElseThrow();
    }

    /** The version that an upgrade must stop at on its way, with the newest patch that is known here. */
    public static Optional<String> stopBetween(Release release, Version from, Version goal) {
        return release.branches().stopBetween(from, goal).map(stop -> RELEASES.newest(release, stop.branch()));
    }

    private static Optional<ReleaseInUse> of(Site site, Machine host, String name) {
        Optional<String> released = site.artifacts()
                .release(name, host.facts().arch())
                .filter(any -> site.cluster().artifactsDir() == null);
        return RELEASES.holding(name)
                .flatMap(release -> released.or(() -> stated(site, host, name))
                        .map(version -> new ReleaseInUse(release, version, released.isPresent(), List.of())));
    }

    /** The clients and helpers are left out: they may be of any version. */
    private static Optional<String> stated(Site site, Machine host, String name) {
        try {
            return Versions.variable(name).isEmpty() && !name.equals("runc")
                    ? Optional.empty()
                    : site.binary(name, host).flatMap(Binary::version);
        } catch (Failure unreadable) {
            // The checks of the binaries report it.
            return Optional.empty();
        }
    }

    private ReleaseInUse usedBy(List<String> names) {
        return new ReleaseInUse(release, version, downloaded, names);
    }

    /** Where the next upgrade towards the default would go; empty from the default on. */
    public Optional<String> next() {
        return Optional.of(RELEASES.next(release, version)).filter(next -> !next.equals(version));
    }

    /** The variable that keeps it at its version; empty if {@code upgrade} moves it unasked. */
    public Optional<String> heldBy(Cluster cluster) {
        if (!downloaded) {
            return Optional.of(cluster.artifactsDir() == null ? "artifacts" : "artifacts_dir");
        }
        return Optional.of(release.variable()).filter(cluster.versions()::containsKey);
    }

    /** The edit of the inventory that asks for another version. */
    public String askFor(String other, Cluster cluster) {
        return downloaded
                ? "set " + release.variable() + ": " + other
                : "give " + release.name() + " " + other + " in "
                        + heldBy(cluster).orElseThrow();
    }
}
