package provision.checks;

import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import provision.artifacts.Branches;
import provision.cluster.Cluster;
import provision.diagnostic.Finding;
import provision.host.Observations;
import provision.kube.Version;
import provision.plan.Check;
import provision.plan.Site;

/** Names the releases that upstream no longer mends, or that have a known grave flaw. Neither stops a run. */
final class VersionLife implements Check {
    @Override
    public boolean inStatus() {
        return true;
    }

    @Override
    public List<Finding> judgeTogether(Site site, Map<String, Observations> seen) {
        LocalDate today = LocalDate.ofInstant(site.clock().instant(), ZoneOffset.UTC);
        return ReleaseInUse.on(site).stream()
                .flatMap(use -> trouble(use, today).map(finding -> advised(finding, use, site)).stream()
                        .flatMap(finding -> use.hosts().stream().map(finding::on)))
                .toList();
    }

    private static Optional<Finding> trouble(ReleaseInUse use, LocalDate today) {
        Branches branches = use.release().branches();
        String name = use.release().name() + " " + use.version();
        return Version.find(use.version()).flatMap(version -> {
            Optional<String> ended =
                    branches.ended(version, today).map(day -> "upstream has made no fixes for it since " + day);
            if (!branches.flawed(version)) {
                return ended.map(since -> Finding.warning("version-end-of-life", name + " is past its end of life")
                        .seen(since));
            }
            Branches.Branch branch = branches.of(version);
            return Optional.of(Finding.warning("version-unsafe", name + " has a known critical flaw")
                    .seen(branch.flaw() + "; fixed in " + branch.safe()
                            + ended.map(since -> "\nit is also past its end of life: " + since)
                                    .orElse("")));
        });
    }

    private static Finding advised(Finding finding, ReleaseInUse use, Site site) {
        Cluster cluster = site.cluster();
        Optional<String> holder = use.heldBy(cluster);
        Finding placed = finding.from(holder.map(cluster::origin).orElse(null));
        String next = use.next().orElse(null);
        if (next == null) {
            return placed.fix("update provision, whose newer releases know newer versions");
        }
        if (site.machines().values().stream()
                .allMatch(host -> host.facts().served().isEmpty())) {
            return placed.fix(use.askFor(use.release().version(), cluster) + ", the default, before the first `up`");
        }
        // With --limit, an upgrade takes no step that the inventory does not ask for.
        boolean limited =
                holder.isEmpty() && site.targets().size() < cluster.nodes().size();
        return placed.fix(
                        holder.isPresent()
                                ? use.askFor(next, cluster) + ", and run `provision upgrade`"
                                : "run `provision upgrade`, which goes to " + next)
                .then(limited ? "provision upgrade --limit all" : "provision upgrade");
    }
}
