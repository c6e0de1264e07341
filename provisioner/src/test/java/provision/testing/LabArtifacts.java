package provision.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import provision.artifacts.Artifacts;
import provision.cluster.Builds;
import provision.cluster.Cluster;
import provision.cluster.Downloads;

/** The real binaries and images that {@code lab/artifacts} provides. */
public final class LabArtifacts {
    private LabArtifacts() {}

    public static Artifacts of(String kubeVersion, Path cacheDir) throws IOException, InterruptedException {
        Process script = new ProcessBuilder("../lab/artifacts", kubeVersion)
                .redirectErrorStream(true)
                .start();
        String output = new String(script.getInputStream().readAllBytes(), StandardCharsets.UTF_8).strip();
        assertThat(script.waitFor()).as(output).isZero();
        Path folder = Path.of(output.substring(output.lastIndexOf('\n') + 1));
        return Artifacts.of(
                new Cluster(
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
                        Map.of()),
                cacheDir);
    }
}
