package provision.engine;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import provision.addons.AddOn;
import provision.artifacts.ArtifactRequest;
import provision.artifacts.Artifacts;
import provision.artifacts.AsInstalled;
import provision.artifacts.Holdings;
import provision.artifacts.Progress;
import provision.artifacts.Release;
import provision.artifacts.Releases;
import provision.artifacts.Source;
import provision.artifacts.Supplied;
import provision.artifacts.download.Downloader;
import provision.cluster.AddOnSettings;
import provision.cluster.Cluster;
import provision.cluster.Node;
import provision.cluster.Role;
import provision.diagnostic.Finding;
import provision.kube.Version;
import provision.plan.Blueprint;
import provision.plan.Machine;
import provision.plan.Procedure;
import provision.plan.Site;

/**
 * The step between the survey and preflight: works out what the hosts need, and has the sources obtain it.
 *
 * @param local what is on the controller already, which serves whatever no source takes
 * @param sources in order of precedence
 */
public record ArtifactResolver(Artifacts local, List<Source> sources) {
    private static final String ETCDUTL = "etcdutl";
    private static final String CRICTL = "crictl";

    ResolvedArtifacts forSite(Request request, Survey survey, Reporter reporter, Parallel parallel)
            throws InterruptedException {
        if (request.procedure().binaries() == Procedure.Binaries.NONE) {
            return new ResolvedArtifacts(List.of(), local, List.of());
        }
        Map<Node, List<String>> architectures = new LinkedHashMap<>();
        survey.site()
                .machines()
                .values()
                .forEach(host ->
                        architectures.put(host.node(), List.of(host.facts().arch())));
        Installations installed = Installations.observe(survey, parallel);

        // Images and add-ons concern every node, so a part of the cluster takes no step by itself.
        boolean advance = request.procedure().advancesVersions()
                && targets(request).size() == request.cluster().nodes().size();
        ResolvedArtifacts stock =
                obtain(request, Optional.of(survey.site()), architectures, installed, advance, reporter);
        return request.offline() && !installed.hosts().isEmpty()
                ? new ResolvedArtifacts(
                        stock.wants(),
                        new AsInstalled(stock.artifacts(), Releases.builtIn(), installed.byArchitecture()),
                        stock.findings(),
                        stock.settled())
                : stock;
    }

    /** For {@code fetch} and {@code bundle}, which go on without a host that does not answer. */
    ResolvedArtifacts forInventory(Request request, Survey survey, Reporter reporter, Parallel parallel)
            throws InterruptedException {
        Map<Node, List<String>> architectures = new LinkedHashMap<>();
        List<Finding> findings = new ArrayList<>();
        for (Node node : targets(request)) {
            Machine host = survey.site().machines().get(node.name());
            architectures.put(
                    node, List.of(host == null ? "amd64" : host.facts().arch()));
            if (host == null) {
                findings.add(assumed(node, survey));
            }
        }
        return complete(
                obtain(
                        request,
                        Optional.of(survey.site()),
                        architectures,
                        Installations.observe(survey, parallel),
                        false,
                        reporter),
                findings);
    }

    ResolvedArtifacts forArchitectures(Request request, List<String> given, Reporter reporter)
            throws InterruptedException {
        Map<Node, List<String>> architectures = new LinkedHashMap<>();
        targets(request).forEach(node -> architectures.put(node, given));
        return complete(
                obtain(request, Optional.empty(), architectures, Installations.NONE, false, reporter), List.of());
    }

    private ResolvedArtifacts obtain(
            Request request,
            Optional<Site> surveyed,
            Map<Node, List<String>> architectures,
            Installations installed,
            boolean advance,
            Reporter reporter)
            throws InterruptedException {
        Releases releases = Releases.builtIn();
        Blueprint blueprint = request.blueprint();
        Cluster asked = surveyed.map(Site::cluster).orElse(request.cluster());
        Map<String, String> versions = versions(asked, releases, installed, advance);
        List<String> ofNodes = architectures.entrySet().stream()
                .filter(each -> each.getKey().runsPods())
                .flatMap(each -> each.getValue().stream())
                .distinct()
                .toList();
        Optional<Finding> unenforced = lacksEnforcer(asked, ofNodes);
        Cluster cluster = unenforced.isPresent() ? asked.enforcing(false) : asked;
        Set<ArtifactRequest> wants = new LinkedHashSet<>();
        architectures.forEach((node, its) -> {
            for (String arch : its) {
                Stream.concat(blueprint.binaries(cluster, node).stream(), blueprint.images(cluster, node).stream())
                        .forEach(name -> wants.add(new ArtifactRequest(name, arch, versions.getOrDefault(name, ""))));
                ArtifactRequest unpacker = new ArtifactRequest(ETCDUTL, arch, versions.getOrDefault(ETCDUTL, ""));
                if (node.is(Role.ETCD) && neededToRestore(cluster, unpacker)) {
                    wants.add(unpacker);
                }
            }
        });
        Consumer<Progress> progress = step -> reporter.emit(new Event.Fetching(step));
        Supplied supplied = Supplied.obtain(local, sources, List.copyOf(wants), progress);
        List<Finding> remarks = new ArrayList<>(unenforced.stream().toList());
        for (String arch : ofNodes) {
            // No cluster needs it, so a folder, a bundle or a mirror may lack it.
            ArtifactRequest tool = new ArtifactRequest(CRICTL, arch, versions.getOrDefault(CRICTL, ""));
            List<Finding> lacks = supplied.add(sources, List.of(tool), progress);
            if (supplied.binary(CRICTL, arch).isPresent()) {
                wants.add(tool);
            } else if (!request.offline()
                    && (cluster.artifactsDir() == null || cluster.versions().containsKey("crictl_version"))) {
                lacks.stream()
                        .limit(1)
                        .forEach(lack -> remarks.add(Finding.info("crictl-missing", "the nodes are not given crictl")
                                .seen((lack.message() + "\n" + lack.evidence()).strip())
                                .fix(lack.fix())));
            }
        }
        // A chart that does not render must not stand in the way of a backup.
        AddOnResolver addOns = new AddOnResolver(
                cluster,
                supplied,
                sources,
                versions,
                request.procedure().binaries() == Procedure.Binaries.WANTED ? ofNodes : List.of(),
                progress);
        Blueprint rendered = addOns.render(blueprint, surveyed);
        wants.addAll(addOns.wants());
        return new ResolvedArtifacts(
                List.copyOf(wants),
                supplied,
                Stream.of(
                                installed.findings(),
                                supplied.findings(),
                                remarks,
                                addOns.findings(),
                                new MovedTags(cluster, releases, installed.byArchitecture()).among(wants, supplied))
                        .flatMap(List::stream)
                        .distinct()
                        .toList(),
                site -> site.withCluster(cluster).withBlueprint(rendered));
    }

    /** A folder or a bundle without the enforcer's image still makes a cluster, unless the inventory asks for enforcement. */
    private Optional<Finding> lacksEnforcer(Cluster cluster, List<String> architectures) throws InterruptedException {
        if (cluster.artifactsDir() == null
                || !cluster.hasEnforcer()
                || cluster.addOns().enforcement().isPresent()) {
            return Optional.empty();
        }
        String role = AddOn.find(AddOn.ENFORCER).orElseThrow().images().get(0);
        Supplied tried = Supplied.obtain(
                local,
                sources,
                architectures.stream()
                        .map(arch -> new ArtifactRequest(role, arch, ""))
                        .toList(),
                step -> {});
        return Optional.of(Finding.warning("policy-unenforced", "this cluster will not enforce NetworkPolicy")
                        .seen(cluster.artifactsDir() + " has no " + role + " image")
                        .from(cluster.origin("artifacts_dir"))
                        .fix("add that image, or make the bundle anew, and set " + AddOnSettings.ENFORCEMENT
                                + ": true; set it to false to do without"))
                .filter(any -> architectures.stream()
                        .anyMatch(arch -> tried.image(role, arch).isEmpty()));
    }

    /** By binary or image role. */
    private Map<String, String> versions(Cluster cluster, Releases releases, Installations installed, boolean advance) {
        Predicate<String> fromRelease = name -> fromRelease(cluster, name);
        boolean stepping = advance && installed.settled(releases, fromRelease);
        Map<String, String> versions = new HashMap<>();
        for (Release release : releases.all()) {
            // A binary with a source of its own would be left behind by the rest of its release.
            boolean steps = stepping && release.holds().keySet().stream().allMatch(fromRelease);
            String asked = cluster.versions().get(release.variable());
            String version = releases.version(
                    release,
                    asked,
                    Holdings.running(release, installed.hosts().values(), fromRelease)
                            .map(running -> steps && asked == null ? releases.next(release, running) : running)
                            .orElse(null));
            release.holds().keySet().forEach(name -> versions.put(name, version));
        }
        return versions;
    }

    /** From etcd 3.6 a restore needs etcdutl, so caches and bundles hold it. A user's own folder may do without. */
    private boolean neededToRestore(Cluster cluster, ArtifactRequest etcdutl) {
        if (cluster.downloads().links().containsKey(ETCDUTL)
                || cluster.builds().recipes().containsKey(ETCDUTL)
                || local.binary(ETCDUTL, etcdutl.arch()).isPresent()) {
            return true;
        }
        return Version.find(etcdutl.version())
                        .filter(version -> version.atLeast(3, 6))
                        .isPresent()
                && sources.stream().anyMatch(source -> source.takes(etcdutl));
    }

    private boolean fromRelease(Cluster cluster, String name) {
        return !cluster.downloads().links().containsKey(name)
                && sources.stream()
                        .filter(source -> source.takes(new ArtifactRequest(name, "amd64", "")))
                        .findFirst()
                        .filter(Downloader.class::isInstance)
                        .isPresent();
    }

    /** No preflight follows here, which would say what is missing. */
    private static ResolvedArtifacts complete(ResolvedArtifacts stock, List<Finding> earlier) {
        Artifacts artifacts = stock.artifacts();
        List<Finding> findings = new ArrayList<>(earlier);
        findings.addAll(stock.findings());
        List<String> missing = stock.wants().stream()
                .filter(want -> !artifacts.sourced(want.name(), want.arch()))
                .filter(want -> want.isImage()
                        ? artifacts.image(want.name(), want.arch()).isEmpty()
                        : artifacts.binary(want.name(), want.arch()).isEmpty())
                .map(want -> want.name() + " for " + want.arch() + ": " + artifacts.searched(want.name(), want.arch()))
                .toList();
        if (!missing.isEmpty()) {
            findings.add(Finding.error("artifact-missing", "files that the inventory names are not there")
                    .seen(String.join("\n", missing))
                    .fix("put them there; or remove artifacts_dir and their paths, to download the releases"));
        }
        return new ResolvedArtifacts(stock.wants(), artifacts, findings);
    }

    private static List<Node> targets(Request request) {
        return request.cluster().nodes().stream()
                .filter(node -> request.hosts().contains(node.name()))
                .toList();
    }

    private static Finding assumed(Node node, Survey survey) {
        return Finding.warning("architecture-assumed", "the host could not be looked at, and is taken to be amd64")
                .on(node.name())
                .seen(survey.findings().stream()
                        .filter(finding -> finding.blocks() && node.name().equals(finding.host()))
                        .map(Finding::message)
                        .findFirst()
                        .orElse("it did not answer"))
                .fix("name the architectures with --arch, which connects to no host");
    }
}
