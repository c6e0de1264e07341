package provision.e2e;

import java.nio.file.Path;
import java.util.List;

/** Release 51b077a, from this repository's history. */
final class PreviousRelease {
    private PreviousRelease() {}

    /** Checks it out in the folder, and returns the words that start it. Its launcher builds it. */
    static List<String> launcher(Path folder) {
        Path source = folder.resolve("release");
        Completed.run(List.of("git", "clone", "--quiet", Lab.ROOT.toString(), source.toString()))
                .output();
        Completed.run(List.of("git", "-C", source.toString(), "checkout", "--quiet", "51b077a"))
                .output();
        return List.of(source.resolve("provision").toString());
    }
}
