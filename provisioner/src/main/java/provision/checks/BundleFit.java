package provision.checks;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import provision.artifacts.ArtifactRequest;
import provision.artifacts.Artifacts;
import provision.artifacts.Binary;
import provision.artifacts.Elf;
import provision.artifacts.Image;
import provision.cluster.Cluster;
import provision.diagnostic.Finding;

/** What can be judged of files without their hosts, so that a fault shows before a bundle is carried anywhere. */
public final class BundleFit {
    private BundleFit() {}

    /** The artifacts must have every want. */
    public static List<Finding> judge(Cluster cluster, List<ArtifactRequest> wants, Artifacts artifacts) {
        Set<Finding> findings = new LinkedHashSet<>();
        Map<String, List<String>> foreign = new TreeMap<>();
        for (ArtifactRequest want : wants) {
            Path file;
            Optional<String> arch;
            if (want.isImage()) {
                Image image = artifacts.image(want.name(), want.arch()).orElseThrow();
                findings.addAll(BinaryChecksums.stated(artifacts, image.path(), image::sha256));
                file = image.path();
                arch = image.arch();
            } else {
                Binary binary = artifacts.binary(want.name(), want.arch()).orElseThrow();
                findings.addAll(BinaryChecksums.of(cluster, artifacts, want.name(), binary));
                if (want.isDocument() || want.name().equals(ArtifactRequest.HELM)) {
                    continue;
                }
                format(want, binary).or(() -> version(cluster, want, binary)).ifPresent(findings::add);
                file = binary.path();
                arch = binary.elf().map(Elf::arch);
            }
            arch.filter(found -> !found.equals(want.arch()))
                    .ifPresent(found -> foreign.computeIfAbsent(want.arch(), key -> new ArrayList<>())
                            .add(file + " is for " + found));
        }
        foreign.forEach((arch, files) -> findings.add(Finding.error("binary-arch", "files are not built for " + arch)
                .seen(String.join("\n", files))
                .from(cluster.origin("artifacts_dir"))
                .fix("put builds for " + arch + " in linux-" + arch
                        + "/ of artifacts_dir, or leave that architecture out")));
        return List.copyOf(findings);
    }

    private static Optional<Finding> format(ArtifactRequest want, Binary binary) {
        return new Offered(want.name(), binary, null).isProgram()
                ? Optional.empty()
                : Optional.of(Finding.error("binary-format", want.name() + " is not a Linux program")
                        .seen(binary.path() + " (" + binary.size() + " bytes) is not a whole ELF executable")
                        .fix("download or unpack the Linux build again"));
    }

    private static Optional<Finding> version(Cluster cluster, ArtifactRequest want, Binary binary) {
        return binary.version()
                .flatMap(found ->
                        BinaryVersions.mismatch(cluster, List.of(new Offered(want.name(), binary, null)), found));
    }
}
