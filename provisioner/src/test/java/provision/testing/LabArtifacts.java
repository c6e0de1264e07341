package provision.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import provision.artifacts.Artifacts;
import provision.artifacts.Releases;
import provision.cluster.AddOnSettings;
import provision.cluster.Builds;
import provision.cluster.Cluster;
import provision.cluster.Downloads;
import provision.cluster.Serial;

/** The real binaries and images that {@code lab/artifacts} provides. */
public final class LabArtifacts {
    private LabArtifacts() {}

    /** The product's default version of the release that holds a binary, which is the lab's too. */
    public static String defaultVersion(String binary) {
        return Releases.builtIn().holding(binary).orElseThrow().version();
    }

    /** Takes the script's arguments, such as "1.34.3" and "etcd=3.5.16". A build takes minutes, and shows its progress. */
    public static Path folder(String... versions) {
        try {
            Process script = new ProcessBuilder(Stream.concat(Stream.of("../lab/artifacts"), Stream.of(versions))
                            .toList())
                    .redirectErrorStream(true)
                    .start();
            String last = script.inputReader().lines().reduce("", (earlier, line) -> {
                if (!earlier.isEmpty()) {
                    System.out.println(earlier);
                }
                return line;
            });
            assertThat(script.onExit().join().exitValue()).as(last).isZero();
            return Path.of(last);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static Artifacts of(String kubeVersion, Path cacheDir) {
        Path folder = folder(kubeVersion);
        return Artifacts.of(
                new Cluster(
                        "",
                        List.of(),
                        null,
                        Map.of(),
                        null,
                        List.of(),
                        folder,
                        Map.of(),
                        Map.of(),
                        Downloads.NONE,
                        Builds.NONE,
                        Serial.DEFAULT,
                        new AddOnSettings(Map.of(), Optional.empty(), "", List.of(), List.of()),
                        Map.of()),
                cacheDir);
    }
}
