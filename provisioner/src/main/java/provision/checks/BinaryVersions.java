package provision.checks;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import provision.artifacts.Versions;
import provision.cluster.Cluster;
import provision.diagnostic.Finding;
import provision.host.Observations;
import provision.plan.Check;
import provision.plan.Machine;
import provision.plan.Site;

/** The binaries are of the versions that the inventory asks for. */
final class BinaryVersions implements Check {
    private static final String ID = "binary-version";

    @Override
    public List<Finding> judge(Site site, Machine host, Observations seen) {
        Map<List<String>, List<Offered>> groups = new LinkedHashMap<>();
        for (Offered offered : Offered.to(site, host)) {
            String variable = Versions.variable(offered.name());
            if (site.cluster().versions().containsKey(variable) && offered.isProgram()) {
                groups.computeIfAbsent(
                                List.of(variable, offered.binary().version().orElse("")), key -> new ArrayList<>())
                        .add(offered);
            }
        }
        List<Finding> findings = new ArrayList<>();
        groups.forEach((key, binaries) -> {
            String variable = key.get(0);
            if (key.get(1).isEmpty()) {
                findings.add(Finding.unknown(ID, "binaries could not be held to " + variable)
                        .seen("no version could be read here from " + Offered.names(binaries))
                        .from(site.cluster().origin(variable))
                        .fix("nothing yet: the binaries stage asks them on the host"));
            } else {
                mismatch(site.cluster(), binaries, key.get(1)).ifPresent(findings::add);
            }
        });
        return findings;
    }

    /** For binaries that one variable governs, and that all have the version found. */
    static Optional<Finding> mismatch(Cluster cluster, List<Offered> binaries, String found) {
        String variable = Versions.variable(binaries.get(0).name());
        return Optional.ofNullable(cluster.versions().get(variable))
                .filter(asked -> !Versions.satisfies(found, asked))
                .map(asked -> Finding.error(ID, "binaries are not of the version that " + variable + " asks for")
                        .seen(variable + " is " + asked + "; in "
                                + binaries.get(0).binary().path().getParent() + " these are " + found + ": "
                                + Offered.names(binaries))
                        .from(cluster.origin(variable))
                        .fix("put the binaries of " + asked + " there, or set " + variable + ": " + found));
    }
}
