package provision.artifacts;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One entry of releases.yaml, which describes the fields. Those that it leaves out are empty. */
public record Release(
        String name,
        String variable,
        String version,
        String oldest,
        List<String> urls,
        String sums,
        String repository,
        String image,
        Map<String, String> before,
        Map<String, String> holds,
        Branches branches) {
    public static String fill(String template, ArtifactRequest want) {
        return template.replace("{version}", want.version())
                .replace("{arch}", want.arch())
                .replace("{os}", System.getProperty("os.name").startsWith("Mac") ? "darwin" : "linux")
                .replace("{part}", want.name().substring(want.name().lastIndexOf('-') + 1))
                .replace("{name}", want.name());
    }

    /** The version in an image's name, if that is one of this release's. */
    public Optional<String> versionIn(String reference) {
        String pattern = Pattern.quote(image).replace("{version}", "\\E(.+)\\Q");
        Matcher name = Pattern.compile(pattern).matcher(reference);
        return !image.isEmpty() && name.matches() ? Optional.of(name.group(1)) : Optional.empty();
    }

    public String reference(ArtifactRequest want) {
        return fill(
                before.entrySet().stream()
                        .filter(moved -> Versions.compare(want.version(), moved.getKey()) < 0)
                        .map(Map.Entry::getValue)
                        .findFirst()
                        .orElse(image),
                want);
    }

    /** Empty where the want is the download itself. */
    public String member(ArtifactRequest want) {
        return fill(holds.getOrDefault(want.name(), ""), want);
    }
}
