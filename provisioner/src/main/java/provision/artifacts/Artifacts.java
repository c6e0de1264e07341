package provision.artifacts;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import provision.cluster.Cluster;

/**
 * The binaries and image archives on the controller. Architectures are "amd64" and "arm64". Implementations are
 * thread-safe, and read nothing until they are asked.
 */
public interface Artifacts {

    /** Those of the cluster's {@code artifacts_dir} and {@code artifacts}; digests are kept in the cache folder. */
    static Artifacts of(Cluster cluster, Path cacheDir) {
        return new LocalArtifacts(cluster.artifactsDir(), cluster.binaryPaths(), new DiskCache(cacheDir));
    }

    /** A binary by a name such as "kubelet" or "cni/bridge". It may be built for another architecture. */
    Optional<Binary> binary(String name, String arch);

    /**
     * The archive of the image whose repository ends in the role: "pause", "coredns" or "busybox". Its first reference
     * is that image's. One for another architecture is given only when no other fits, so that a check can say so.
     */
    Optional<Image> image(String role, String arch);

    /** Any image archive; throws a failure if it is missing, damaged or names no image. */
    Image archive(Path file);

    /** The archives of a host's {@code preload_images}, less any that a {@link Source} has reported as lacking. */
    default List<Image> preloads(List<Path> files) {
        return files.stream().map(this::archive).toList();
    }

    /** What the checksum files near a binary or archive say of it. */
    default List<StatedSum> statedSums(Path file) {
        return List.of();
    }

    /** Where a binary or an image role was looked for, as evidence for a finding. */
    String searched(String name, String arch);

    /** Any file as the binary of that name. */
    Binary program(String name, Path file);

    /** Whether a {@link Source} answers for it, and so has said why if it is missing. */
    default boolean sourced(String name, String arch) {
        return false;
    }

    /** The sha256 of the index that its image's tag led to; empty if it came from none, or that is not known. */
    default String imageDigest(String name, String arch) {
        return "";
    }

    /** The version of the upstream release that it was downloaded from, if it was. */
    default Optional<String> release(String name, String arch) {
        return Optional.empty();
    }
}
