package provision.engine;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.addons.ObjectSet;
import provision.addons.Renderer;
import provision.addons.Unrendered;
import provision.addons.UsersChart;
import provision.artifacts.ArtifactRequest;
import provision.artifacts.Binary;
import provision.artifacts.Helm;
import provision.artifacts.Progress;
import provision.artifacts.Source;
import provision.artifacts.Supplied;
import provision.cluster.Cluster;
import provision.components.node.OwnImages;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.plan.Blueprint;
import provision.plan.Installable;
import provision.plan.Site;

/** The later rounds of obtaining: Helm and the charts, and then the images that the rendered objects name. */
final class AddOnResolver {
    private final Cluster cluster;
    private final Supplied supplied;
    private final Map<String, String> versions;
    private final List<String> architectures;
    private final Consumer<Progress> progress;
    private final List<ArtifactRequest> wants = new ArrayList<>();
    private final List<Finding> findings = new ArrayList<>();
    private List<Source> sources;

    /** @param architectures those of the nodes */
    AddOnResolver(
            Cluster cluster,
            Supplied supplied,
            List<Source> sources,
            Map<String, String> versions,
            List<String> architectures,
            Consumer<Progress> progress) {
        this.cluster = cluster;
        this.supplied = supplied;
        this.sources = sources;
        this.versions = new HashMap<>(versions);
        this.architectures = architectures;
        this.progress = progress;
        cluster.addOns().charts().forEach(chart -> this.versions.put(chart.archive(), chart.version()));
    }

    List<ArtifactRequest> wants() {
        return wants;
    }

    List<Finding> findings() {
        return findings;
    }

    /** The same blueprint with sets of objects in place of what could be rendered. */
    Blueprint render(Blueprint blueprint, Optional<Site> surveyed) throws InterruptedException {
        List<Installable> parts = new ArrayList<>();
        for (Installable part : blueprint.parts()) {
            boolean due =
                    !architectures.isEmpty() && cluster.nodes().stream().anyMatch(node -> part.runsOn(cluster, node));
            parts.add(due && part instanceof Unrendered source && hasFiles(source) ? render(source, surveyed) : part);
        }
        return blueprint.withParts(parts);
    }

    private boolean hasFiles(Unrendered source) throws InterruptedException {
        if (source.needsHelm()) {
            if (!require(
                    List.of(new ArtifactRequest(
                            ArtifactRequest.HELM, Helm.arch(), versions.getOrDefault(ArtifactRequest.HELM, ""))),
                    source)) {
                return false;
            }
            Helm helm = new Helm(supplied.binary(ArtifactRequest.HELM, Helm.arch())
                    .orElseThrow()
                    .path());
            sources = sources.stream().map(each -> each.with(helm)).toList();
        }
        // What is missing of the images that it names itself is reported with the cluster's own.
        return require(requests(source.documents()), source)
                && requests(source.images()).stream().allMatch(this::has);
    }

    private Installable render(Unrendered source, Optional<Site> surveyed) throws InterruptedException {
        String arch = architectures.get(0);
        String kubeVersion = supplied.release("kubelet", arch)
                .or(() -> supplied.binary("kubelet", arch).flatMap(Binary::version))
                .orElse(versions.getOrDefault("kubelet", ""));
        try {
            ObjectSet set = source.render(
                    new Renderer(cluster, supplied, arch, kubeVersion, versions, surveyed, findings::add));
            return source instanceof UsersChart users
                    ? set.delivering(users.chart().deliverImages() ? obtainable(set, users) : List.of(), cluster)
                    : withImages(set, source);
        } catch (Failure failure) {
            findings.addAll(failure.findings());
            return source;
        }
    }

    private Installable withImages(ObjectSet set, Unrendered source) throws InterruptedException {
        List<String> own = source.images().stream()
                .map(role -> OwnImages.forPods(
                        cluster,
                        supplied.image(role, architectures.get(0))
                                .orElseThrow()
                                .references()
                                .get(0)))
                .toList();
        List<String> images = set.namedImages().stream()
                .filter(image -> !own.contains(image) && !image.contains("@"))
                .toList();
        return require(requests(images), source) ? set.delivering(images, cluster) : source;
    }

    /** A chart's images may be such as only its pods can pull. A digest or "latest" is for the registry to answer. */
    private List<String> obtainable(ObjectSet set, UsersChart users) throws InterruptedException {
        List<String> named = set.namedImages();
        List<String> fixed = named.stream()
                .filter(image -> !image.contains("@") && !image.endsWith(":latest"))
                .toList();
        List<Finding> trouble = supplied.add(sources, requests(fixed), progress);
        List<String> images = fixed.stream()
                .filter(image -> requests(List.of(image)).stream().allMatch(this::has))
                .toList();
        wants.addAll(requests(images));
        if (images.size() < named.size()) {
            findings.add(
                    Finding.info(
                                    "chart-images",
                                    "the nodes pull some images of the chart "
                                            + users.chart().name() + " themselves")
                            .seen(Stream.concat(
                                            named.stream().filter(image -> !images.contains(image)),
                                            trouble.stream().map(Finding::message))
                                    .collect(Collectors.joining("\n")))
                            .from(users.origin(cluster))
                            .fix(
                                    "none, if they reach the registry. Else name each by a fixed tag, and have it in artifacts_dir or within this machine's reach"));
        }
        return images;
    }

    private List<ArtifactRequest> requests(List<String> names) {
        return architectures.stream()
                .flatMap(arch ->
                        names.stream().map(name -> new ArtifactRequest(name, arch, versions.getOrDefault(name, ""))))
                .toList();
    }

    private boolean has(ArtifactRequest want) {
        return want.isImage()
                ? supplied.image(want.name(), want.arch()).isPresent()
                : supplied.binary(want.name(), want.arch()).isPresent();
    }

    /** A source has said why it did not deliver, unless the run may download nothing. */
    private boolean require(List<ArtifactRequest> needed, Unrendered source) throws InterruptedException {
        findings.addAll(supplied.add(sources, needed, progress));
        needed.stream().filter(this::has).forEach(wants::add);
        List<String> absent = needed.stream()
                .filter(want -> !has(want) && !supplied.sourced(want.name(), want.arch()))
                .map(want -> want.isImage() ? "an archive of the image " + want.name() + " in images/" : want.name())
                .distinct()
                .toList();
        if (!absent.isEmpty()) {
            findings.add(Finding.error("artifact-missing", "files that " + source.name() + " needs are not there")
                    .seen("not in " + Objects.toString(cluster.artifactsDir(), "the place that `artifacts` names")
                            + ": " + String.join(", ", absent))
                    .from(source.origin(cluster))
                    .fix("put them there; or remove artifacts_dir, to download the releases"));
        }
        return needed.stream().allMatch(this::has);
    }
}
