package provision.stages;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.artifacts.Image;
import provision.cluster.Role;
import provision.components.Selinux;
import provision.components.node.Containerd;
import provision.plan.Machine;
import provision.plan.Need;
import provision.plan.Resource;
import provision.plan.Site;
import provision.plan.Stage;
import provision.plan.StageSpec;
import provision.plan.Work;

/** Runs containerd, and imports the images. */
final class RuntimeStage {
    static final Stage STAGE = StageSpec.of(
                    "runtime", "Runs containerd, and imports the images", Role.NODES, RuntimeStage::work)
            .needing(Need.sameHost("binaries"));

    private RuntimeStage() {}

    private static Work work(Site site, Machine host) {
        if (host.node().spared()) {
            return Stages.SPARED;
        }
        Stream<Image> ours = site.images(host).stream().map(role -> site.requireImage(role, host));
        List<Image> users = host.node().preloadImages().stream()
                .map(site.artifacts()::archive)
                .toList();
        Map<String, String> present = new TreeMap<>();
        site.images(host).forEach(role -> present.put(role, site.imageName(role, host)));

        List<Resource> files = new ArrayList<>(Containerd.configuration(site, host));
        if (Selinux.confines(host)) {
            files.add(new SelinuxLabels(host));
        }
        return Work.NONE
                .want(files)
                .run(Containerd.DAEMON.service(site, host))
                .want(Stream.concat(ours, users.stream()).map(LoadedImage::new).toList())
                .want(new SupersededImages(
                        present,
                        users.stream()
                                .flatMap(image -> image.references().stream())
                                .collect(Collectors.toSet())));
    }
}
