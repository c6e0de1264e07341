package provision.checks;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.diagnostic.Finding;
import provision.host.Observations;
import provision.plan.Check;
import provision.plan.Machine;
import provision.plan.Site;

/** Every binary and image that the hosts need is on the controller. */
final class ArtifactsPresent implements Check {
    @Override
    public List<Finding> judge(Site site, Machine host, Observations seen) {
        String arch = host.facts().arch();
        site.artifacts().preloads(host.node().preloadImages());
        List<String> missing = Stream.concat(
                        site.binaries(host).stream()
                                .filter(name -> !site.artifacts().sourced(name, arch)
                                        && site.binary(name, host).isEmpty()),
                        site.images(host).stream()
                                .filter(role -> !site.artifacts().sourced(role, arch)
                                        && site.artifacts().image(role, arch).isEmpty())
                                .map(role -> "an archive of the " + role + " image in images/"))
                .toList();
        if (missing.isEmpty()) {
            return List.of();
        }
        if (site.cluster().artifactsDir() == null) {
            return List.of(Finding.error("artifact-missing", "binaries that the inventory names are not there")
                    .seen(missing.stream()
                            .map(name -> name + ": " + site.artifacts().searched(name, arch))
                            .collect(Collectors.joining("\n")))
                    .from(site.cluster().origin("artifacts"))
                    .fix("correct the path; or remove the entry, to download the release"));
        }
        boolean onlyFlannel = missing.stream().allMatch(name -> name.contains("flannel"));
        return List.of(Finding.error("artifact-missing", "artifacts_dir lacks what the host needs")
                .seen("not in " + site.cluster().artifactsDir() + " for " + arch + ": " + String.join(", ", missing))
                .from(site.cluster().origin("artifacts_dir"))
                .fix("put them there, or in its linux-" + arch + "/; or remove artifacts_dir, to download the releases"
                        + (onlyFlannel
                                ? "; or, for nodes on one subnet, set kube_network_plugin: routes, which needs no flannel"
                                : "")));
    }
}
