package provision.artifacts;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One entry of releases.yaml, which describes the fields. Those that it leaves out are empty. */
public record Release(
        String name,
        String variable,
        String version,
        String oldest,
        List<String> urls,
        String sums,
        String image,
        Map<String, String> holds) {
    static String fill(String template, Want want) {
        return template.replace("{version}", want.version())
                .replace("{arch}", want.arch())
                .replace("{name}", want.name());
    }

    /** The version in an image's name, if that is one of this release's. */
    public Optional<String> versionIn(String reference) {
        String start = image.replace("{version}", "");
        return !image.isEmpty() && reference.startsWith(start)
                ? Optional.of(reference.substring(start.length()))
                : Optional.empty();
    }

    public String reference(Want want) {
        return fill(image, want);
    }

    /** Empty where the want is the download itself. */
    String member(Want want) {
        return fill(holds.getOrDefault(want.name(), ""), want);
    }
}
