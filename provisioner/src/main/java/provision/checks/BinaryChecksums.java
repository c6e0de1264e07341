package provision.checks;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import provision.artifacts.Artifacts;
import provision.artifacts.Binary;
import provision.artifacts.StatedSum;
import provision.cluster.Cluster;
import provision.diagnostic.Finding;
import provision.host.Observations;
import provision.plan.Check;
import provision.plan.Machine;
import provision.plan.Site;

/** Every binary and image archive has the sum that the inventory or a checksum file gives for it. */
final class BinaryChecksums implements Check {
    private static final String ID = "binary-checksum";

    @Override
    public List<Finding> judge(Site site, Machine host, Observations seen) {
        List<Finding> findings = new ArrayList<>();
        for (Offered offered : Offered.to(site, host)) {
            findings.addAll(of(site.cluster(), site.artifacts(), offered.name(), offered.binary()));
        }
        site.images(host).stream()
                .flatMap(role -> site.artifacts().image(role, host.facts().arch()).stream())
                .forEach(image -> findings.addAll(stated(site.artifacts(), image.path(), image::sha256)));
        return findings;
    }

    static List<Finding> of(Cluster cluster, Artifacts artifacts, String name, Binary binary) {
        String pinned = cluster.binarySums().get(name);
        if (pinned == null) {
            return stated(artifacts, binary.path(), binary::sha256);
        }
        return pinned.equals(binary.sha256())
                ? List.of()
                : List.of(mismatch(binary.path(), binary.sha256(), pinned, "artifacts." + name + ".sha256")
                        .from(cluster.origin("artifacts")));
    }

    static List<Finding> stated(Artifacts artifacts, Path file, Supplier<String> actual) {
        List<Finding> findings = new ArrayList<>();
        for (StatedSum stated : artifacts.statedSums(file)) {
            String sum = stated.sha256();
            if (sum == null) {
                findings.add(Finding.unknown(ID, "a checksum file could not be used")
                        .seen(stated.source() + " cannot be read, or holds no SHA-256 sum")
                        .fix("download it again, or remove it"));
            } else if (!sum.equals(actual.get())) {
                findings.add(mismatch(file, actual.get(), sum, stated.source().toString()));
            }
        }
        return findings;
    }

    private static Finding mismatch(Path file, String actual, String expected, String source) {
        return Finding.error(ID, file.getFileName() + " does not have the checksum that is given for it")
                .seen(actual + " is the sha256 of " + file + "\n" + expected + " is in " + source)
                .fix("download or copy it again; if you replaced it on purpose, put its sum in " + source);
    }
}
