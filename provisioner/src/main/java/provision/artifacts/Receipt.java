package provision.artifacts;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import provision.host.HostRecord;

/**
 * A host's note that a binary or an image archive with this sum came from that upstream release.
 *
 * @param digest the sha256 of the index that its image's tag led to; empty if it came from none, or that is not known
 */
public record Receipt(String name, String version, String sha256, String digest) {
    public static final String PATH = HostRecord.FOLDER + "/receipts";

    private static final Pattern LINE = Pattern.compile("(\\S+) (\\d[\\w.+-]*) (\\p{XDigit}{64}) ?(\\p{XDigit}{64}|)");

    /** Empty unless it was downloaded as a release. */
    public static Optional<Receipt> of(Artifacts artifacts, String name, String arch) {
        return artifacts
                .release(name, arch)
                .flatMap(version -> (ArtifactRequest.isImage(name)
                                ? artifacts.image(name, arch).map(Image::sha256)
                                : artifacts.binary(name, arch).map(Binary::sha256))
                        .map(sum -> new Receipt(name, version, sum, artifacts.imageDigest(name, arch))));
    }

    public static List<Receipt> parse(Stream<String> lines) {
        return lines.map(LINE::matcher)
                .filter(Matcher::matches)
                .map(line -> new Receipt(line.group(1), line.group(2), line.group(3), line.group(4)))
                .toList();
    }

    /** An index also changes with the images of other architectures, so the digest makes no difference. */
    public boolean sameFile(Receipt other) {
        return name.equals(other.name) && version.equals(other.version) && sha256.equals(other.sha256);
    }

    public String line() {
        return String.join(" ", name, version, sha256, digest).strip() + "\n";
    }
}
