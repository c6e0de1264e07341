package provision.stages;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.addons.ObjectSets;
import provision.artifacts.Image;
import provision.cluster.Role;
import provision.components.Selinux;
import provision.components.node.Containerd;
import provision.components.node.Haproxy;
import provision.components.node.OwnImages;
import provision.host.Probe;
import provision.host.Script;
import provision.plan.ActionContext;
import provision.plan.BinaryFile;
import provision.plan.Change;
import provision.plan.Machine;
import provision.plan.Need;
import provision.plan.Payload;
import provision.plan.Resource;
import provision.plan.Site;
import provision.plan.Stage;
import provision.plan.StageSpec;
import provision.plan.Work;

/** Runs containerd, and imports the images. */
final class RuntimeStage {
    static final Stage STAGE = StageSpec.of(
                    "runtime", "Runs containerd, and imports the images", Role.NODES, RuntimeStage::work)
            .needing(Need.sameHost("binaries"))
            .rollingNodes(RollingNode::of);

    private RuntimeStage() {}

    private static Work work(Site site, Machine host) {
        if (host.node().spared()) {
            return Stages.SPARED;
        }

        List<Image> users = host.node().preloadImages().stream()
                .map(site.artifacts()::archive)
                .toList();
        Map<String, String> present = new TreeMap<>();
        // Those that are known by their whole reference are kept as the user's are: pinned for as long as they are
        // wanted.
        Set<String> named = users.stream()
                .flatMap(image -> image.references().stream())
                .collect(Collectors.toCollection(HashSet::new));
        for (String image : site.images(host)) {
            if (image.contains(":")) {
                named.addAll(site.requireImage(image, host).references());
            } else {
                present.put(image, site.imageName(image, host));
            }
        }

        List<Resource> files = new ArrayList<>();
        BinariesStage.live(site, host)
                .forEach(name -> files.add(BinaryFile.of(site, host, name)
                        .adjusted(changes -> changes.stream()
                                .filter(change ->
                                        !change.creates() && !change.path().isEmpty())
                                .toList())
                        .withoutDrift()));
        files.addAll(Containerd.configuration(site, host));
        if (Selinux.confines(host)) {
            files.add(labels(host));
        }
        return Work.NONE
                .want(files)
                .run(Containerd.DAEMON.service(site, host))
                .and(images(site, host, users))
                .want(ObjectSets.allKnown(site) ? List.of(new SupersededImages(present, named)) : List.of());
    }

    /** In a new cluster, the kubelet waits only for what a static pod may need. */
    private static Work images(Site site, Machine host, List<Image> users) {
        boolean ahead = site.isNew() && OwnImages.manifestPath(site, host).isEmpty();
        List<Resource> first = new ArrayList<>();
        List<Resource> rest = new ArrayList<>();
        for (String role : site.images(host)) {
            boolean needed =
                    role.equals(Haproxy.NAME) || Containerd.DAEMON.images().contains(role);
            // One that is known by its whole reference may be of the operator's own chart.
            (needed || !ahead ? first : rest).add(loaded(site.requireImage(role, host), role.contains(":")));
        }
        users.forEach(image -> first.add(loaded(image, true)));
        ActionContext.Action release = context -> {
            if (!context.mayPassArtifacts()) {
                context.release(NodeStage.STAGE.name());
            }
        };
        return ahead ? Work.NONE.want(first).act("", release).want(rest) : Work.NONE.want(first);
    }

    /** The labels that put containerd into its own SELinux domain, from which alone it can confine pods. */
    static Resource labels(Machine host) {
        Function<String, Script> script = mode -> Script.of(
                "selinux-labels",
                mode,
                host.binary("containerd"),
                host.binary("containerd-shim-runc-v2"),
                host.binary("runc"));
        return Resource.lacking(
                "the SELinux labelling of containerd's files",
                script.apply("list"),
                paths -> Change.of("label for SELinux: " + paths, script.apply("set"))
                        .writing(host.binary("containerd"), ""));
    }

    /** An archive's images are labelled with its sha256, to tell when it changes. */
    static Resource loaded(Image archive, boolean own) {
        String name = "the image " + String.join(", ", archive.references());
        // One script for all archives, so that a host is asked once. A line has a name first, and the labels last.
        Probe<List<String>> names = Probe.of(
                Script.of("containerd", "images", "list", "labels.\"provision.archive\""),
                text -> text.lines()
                        .filter(line -> line.contains("provision.archive=" + archive.sha256()))
                        .map(line -> line.split(" ", 2)[0])
                        .toList());
        Script load = Script.of(
                "import-image",
                Stream.concat(Stream.of(archive.sha256()), archive.references().stream())
                        .toList());
        return Resource.of(
                name,
                names,
                held -> held.orElse(List.of()).containsAll(archive.references())
                        ? List.of()
                        : List.of(Change.of("import " + name, load)
                                .creating(true)
                                .reading(new Payload(archive.size(), archive::open)
                                        .of(new Payload.Artifact(archive.sha256(), own, "")))));
    }
}
