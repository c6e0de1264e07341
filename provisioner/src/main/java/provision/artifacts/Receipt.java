package provision.artifacts;

import java.util.Optional;
import provision.host.HostRecord;

/** A host's note that a binary or an image archive with this sum came from that upstream release. */
public record Receipt(String name, String version, String sha256) {
    public static final String PATH = HostRecord.FOLDER + "/receipts";

    /** Empty unless it was downloaded as a release. */
    public static Optional<Receipt> of(Artifacts artifacts, String name, String arch) {
        return artifacts
                .release(name, arch)
                .flatMap(version -> (Want.isImage(name)
                                ? artifacts.image(name, arch).map(Image::sha256)
                                : artifacts.binary(name, arch).map(Binary::sha256))
                        .map(sum -> new Receipt(name, version, sum)));
    }

    static Optional<Receipt> parse(String line) {
        String[] words = line.split(" ", -1);
        return line.matches("\\S+ \\d[\\w.+-]* \\p{XDigit}{64}")
                ? Optional.of(new Receipt(words[0], words[1], words[2]))
                : Optional.empty();
    }

    public String line() {
        return name + " " + version + " " + sha256 + "\n";
    }
}
