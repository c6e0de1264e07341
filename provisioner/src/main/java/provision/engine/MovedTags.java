package provision.engine;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import provision.artifacts.ArtifactRequest;
import provision.artifacts.Artifacts;
import provision.artifacts.Holdings;
import provision.artifacts.Receipt;
import provision.artifacts.Releases;
import provision.cluster.Cluster;
import provision.diagnostic.Finding;

/** Holds what comes out of an image to what the cluster first got under that tag, as the hosts' receipts record it. */
record MovedTags(Cluster cluster, Releases releases, Map<String, List<Holdings>> hostsByArchitecture) {
    List<Finding> among(Collection<ArtifactRequest> wants, Artifacts artifacts) {
        return wants.stream()
                .flatMap(want -> releases
                        .holding(want.name())
                        .map(release -> release.reference(want))
                        .filter(image ->
                                !image.isEmpty() && !cluster.downloads().sums().containsKey(image))
                        .flatMap(image -> Receipt.of(artifacts, want.name(), want.arch())
                                .flatMap(got -> other(got, want.arch()).map(first -> refusal(image, first, got))))
                        .stream())
                .distinct()
                .toList();
    }

    /** Files are compared where a host of that architecture has one, and else the indexes that they came from. */
    private Optional<Receipt> other(Receipt got, String arch) {
        List<Receipt> alike = recorded(got, hostsByArchitecture.getOrDefault(arch, List.of()).stream());
        if (!alike.isEmpty()) {
            return alike.stream().findFirst().filter(any -> alike.stream().noneMatch(got::sameFile));
        }
        List<Receipt> indexed = recorded(
                        got, hostsByArchitecture.values().stream().flatMap(List::stream))
                .stream()
                .filter(receipt -> !receipt.digest().isEmpty() && !got.digest().isEmpty())
                .toList();
        return indexed.stream()
                .findFirst()
                .filter(any -> indexed.stream().noneMatch(each -> each.digest().equals(got.digest())));
    }

    private static List<Receipt> recorded(Receipt got, Stream<Holdings> hosts) {
        return hosts.flatMap(host -> host.receipt(got.name()).stream())
                .filter(receipt -> receipt.version().equals(got.version()))
                .toList();
    }

    private static Finding refusal(String image, Receipt first, Receipt got) {
        return Finding.error("image-moved", image + " is not the image that the cluster first got")
                .seen("the cluster has " + describe(first) + "\nthis machine got " + describe(got))
                .fix(keep(image, first) + "\n"
                        + (got.digest().isEmpty()
                                ? "this machine's copy is from its cache of downloads; move that folder aside to get the present one"
                                : "to take the other, set " + line(image, got.digest())));
    }

    private static String describe(Receipt receipt) {
        return receipt.digest().isEmpty() ? "one whose digest was not recorded" : "sha256:" + receipt.digest();
    }

    private static String keep(String image, Receipt first) {
        if (!first.digest().isEmpty()) {
            return "to keep the cluster's, set " + line(image, first.digest());
        }
        return ArtifactRequest.isImage(first.name())
                ? "to keep the cluster's, set " + line(image, "...")
                        + " to the digest that `ctr --namespace k8s.io images list` shows for it on a node"
                : "to keep the cluster's, run this on the machine whose cache has it";
    }

    private static String line(String image, String digest) {
        return "download_checksums: {\"" + image + "\": \"sha256:" + digest + "\"}";
    }
}
