package provision.stages;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.artifacts.Image;
import provision.checks.ServiceDiagnosis;
import provision.checks.ServiceHealth;
import provision.cluster.Role;
import provision.components.Containerd;
import provision.components.Daemons;
import provision.components.Selinux;
import provision.plan.Expectation;
import provision.plan.Machine;
import provision.plan.Need;
import provision.plan.Resource;
import provision.plan.Service;
import provision.plan.Site;
import provision.plan.Stage;
import provision.plan.Work;

/** Runs containerd, and imports the images. */
final class RuntimeStage implements Stage {

    @Override
    public String name() {
        return "runtime";
    }

    @Override
    public String summary() {
        return "Runs containerd, and imports the images";
    }

    @Override
    public Set<Role> roles() {
        return Stages.NODES;
    }

    @Override
    public List<Need> needs() {
        return List.of(Need.sameHost("binaries"));
    }

    @Override
    public Work describe(Site site, Machine host) {
        if (host.node().spared()) {
            return Stages.SPARED;
        }
        Stream<Image> ours = Daemons.images(site, host).stream().map(role -> Daemons.image(site, host, role));
        List<Image> users = host.node().preloadImages().stream()
                .map(site.artifacts()::archive)
                .toList();
        Map<String, String> present = new TreeMap<>();
        Daemons.images(site, host).forEach(role -> present.put(role, Daemons.imageName(site, host, role)));
        Expectation ready = ServiceHealth.containerd().explainedBy(ServiceDiagnosis.of(site, host, Daemons.CONTAINERD));
        List<Resource> files = new ArrayList<>(Containerd.files(site, host));
        if (Selinux.confines(host)) {
            files.add(new SelinuxLabels(host));
        }
        return Work.NONE
                .want(files)
                .run(new Service(Containerd.spec(site, host), List.of(Containerd.CONFIG), ready))
                .want(Stream.concat(ours, users.stream()).map(LoadedImage::new).toList())
                .want(new SupersededImages(
                        present,
                        users.stream()
                                .flatMap(image -> image.references().stream())
                                .collect(Collectors.toSet())));
    }
}
