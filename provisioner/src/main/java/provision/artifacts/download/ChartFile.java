package provision.artifacts.download;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;
import provision.artifacts.Answer;
import provision.artifacts.Helm;
import provision.cluster.Downloads;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;

/**
 * A chart in a repository, which Helm pulls.
 *
 * @param name as {@code artifacts_dir} would hold it
 * @param repository "" where the chart is an {@code oci://} address
 */
record ChartFile(
        String name,
        String repository,
        String chart,
        String version,
        @Nullable Origin origin,
        Downloads settings,
        Helm helm)
        implements Parcel {
    @Override
    public String subject() {
        return "the chart " + shortName() + " " + version;
    }

    @Override
    public String key() {
        return repository.replaceFirst("//.*@", "//") + " " + chart + " " + version + " "
                + stated().orElse("published");
    }

    @Override
    public URI address() {
        return new Mirrors(settings.mirrors())
                .file(URI.create(repository.isEmpty() ? chart.replaceFirst("^oci", "https") : repository));
    }

    @Override
    public Set<String> names() {
        return Set.of(name);
    }

    @Override
    public Map<String, Path> open(Transfers transfers, Path folder, Meter meter)
            throws Fault, IOException, InterruptedException {
        Path place = Files.createTempDirectory(folder, "chart");
        URI address = address();
        List<String> arguments = new ArrayList<>(List.of("pull", "--version=" + version, "--destination=" + place));
        if (repository.isEmpty()) {
            arguments.addAll(List.of(
                    "--plain-http=" + address.getScheme().equals("http"),
                    "oci://" + Fault.server(address) + address.getRawPath()));
        } else {
            arguments.addAll(List.of("--repo=" + address, "--", chart));
        }
        Answer answer = helm.run(arguments, "", Map.of());
        if (answer.status() != 0) {
            throw new Failure(Finding.error(
                            "chart-unavailable", subject() + " cannot be pulled from " + Fault.server(address))
                    .seen(answer.text().strip().replaceAll("//[^/\\s]*@", "//"))
                    .fix("check the repository, the chart's name and its version; or put it in artifacts_dir as "
                            + name));
        }
        try (Stream<Path> pulled = Files.list(place)) {
            Path file = pulled.findFirst().orElseThrow(() -> new IOException("Helm left no file in " + place));
            if (stated().isPresent()) {
                new Transfers.Expected(stated().get(), "which download_checksums gives")
                        .verify(address, DigestUtils.sha256Hex(Files.readAllBytes(file)));
            }
            return Map.of(name, file);
        }
    }

    private Optional<String> stated() {
        return Optional.ofNullable(settings.sums().get(shortName() + "-" + version + ".tgz"));
    }

    private String shortName() {
        return chart.substring(chart.lastIndexOf('/') + 1);
    }
}
