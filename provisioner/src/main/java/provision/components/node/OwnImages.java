package provision.components.node;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import provision.cluster.Cluster;
import provision.cluster.ContainerRuntime;
import provision.cluster.Node;
import provision.cluster.Role;
import provision.components.Daemon;
import provision.components.DaemonSettings;
import provision.components.ServiceHealth;
import provision.components.controlplane.ApiServer;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.kube.Documents;
import provision.plan.Footprint;
import provision.plan.Installable;
import provision.plan.Listener;
import provision.plan.Machine;
import provision.plan.Site;
import provision.plan.TextFile;
import provision.plan.Work;

/**
 * With the admission plugin AlwaysPullImages, a kubelet asks a registry even for an image that it has. The cluster's own
 * pods then name theirs below a made-up registry, and this static pod answers for it. It only has to say which manifest
 * a name means, since containerd holds the content already.
 */
public final class OwnImages implements Installable {
    public static final OwnImages POD = new OwnImages();

    private static final String NAME = "own-images";
    private static final String REGISTRY = "provision.invalid";
    private static final String SERVER = "busybox";
    private static final int PORT = 6446;

    /** port-holders.sh knows our process by this. */
    private static final String ROOT = "/provision-own-images";

    private static final String ANSWER = """
            #!/bin/sh
            name=$(echo "${PATH_INFO#/v2/}" | sed 's,/manifests/,:,')
            while read -r image type digest size; do
                [ "$image" = "$name" ] && [ "$REQUEST_METHOD" = HEAD ] || continue
                printf 'Content-Type: %s\\r\\nDocker-Content-Digest: %s\\r\\nContent-Length: %s\\r\\n\\r\\n' "$type" "$digest" "$size"
                exit
            done <../images
            printf 'Status: 404 Not Found\\r\\n\\r\\n'
            """;

    private OwnImages() {}

    private static boolean needed(Cluster cluster) {
        return cluster.with(Role.CONTROL_PLANE).stream()
                .flatMap(node -> ApiServer.DAEMON.given(node, "enable-admission-plugins").stream())
                .anyMatch(plugins -> List.of(plugins.split(" *, *", -1)).contains("AlwaysPullImages"));
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public boolean runsOn(Cluster cluster, Node node) {
        return node.runsPods() && needed(cluster);
    }

    @Override
    public Footprint footprint(Site site, Machine host) {
        return Footprint.NONE.listening(Listener.tcp(NAME, Listener.LOOPBACK, PORT));
    }

    /** The name by which a pod of ours asks for one of our images. A repository's name can hold no port. */
    public static String forPods(Cluster cluster, String image) {
        return needed(cluster) ? REGISTRY + "/" + repository(image) : image;
    }

    private static String repository(String image) {
        return image.substring(image.lastIndexOf('/') + 1);
    }

    /**
     * From 1.35 a kubelet notes the name under which it pulled an image, and then refuses the same content under another,
     * such as this pod's. That guards nothing while every pod's image is pulled anyway.
     */
    static Map<String, Object> kubeletSettings(Site site, Machine host) {
        return needed(site.cluster())
                        && site.version("kubelet", host)
                                .filter(version -> version.atLeast(1, 35))
                                .isPresent()
                ? Map.of("imagePullCredentialsVerificationPolicy", "NeverVerify")
                : Map.of();
    }

    /** The kubelet's notes of our made-up names, if it is about to heed them. */
    public static Optional<Probe<String>> outdatedNotes(Site site, Machine host, Observations seen) {
        return DaemonSettings.held(host, Kubelet.DAEMON, seen)
                .flatMap(held -> held.get("image-pull-credentials-verification-policy"))
                .filter(any -> !needed(site.cluster()))
                .map(any -> Probe.text(Script.of("pull-notes", Kubelet.rootDir(host.node()), REGISTRY)));
    }

    static Optional<ContainerRuntime.Registry> registry(Site site) {
        return Optional.of(new ContainerRuntime.Registry(
                        REGISTRY, "http://" + Listener.LOOPBACK + ":" + PORT + "/cgi-bin/images", List.of()))
                .filter(any -> needed(site.cluster()));
    }

    public static Optional<String> manifestPath(Site site, Machine host) {
        return Optional.of(Kubelet.staticPods(site, host) + "/provision-" + NAME + ".yaml")
                .filter(any -> needed(site.cluster()));
    }

    /** For a node whose kubelet runs. The digests are containerd's own, since it makes up a manifest for some archives. */
    public static Work work(Site site, Machine host) {
        return manifestPath(site, host)
                .map(path -> {
                    Probe<String> held = Probe.text(Script.of(
                            "image-manifests",
                            site.parts(host).stream()
                                    .filter(part -> !(part instanceof Daemon) && !part.equals(Haproxy.POD))
                                    .flatMap(part -> part.images().stream())
                                    .distinct()
                                    .map(role -> site.imageName(role, host))
                                    .toList()));
                    return Work.NONE.then("answer for the cluster's own images", held, seen -> {
                        String table = seen.known(held, "the images' manifests")
                                .orElse("")
                                .lines()
                                .map(line -> line.split(" ", 2))
                                .map(words -> repository(words[0]) + " " + words[1] + "\n")
                                .collect(Collectors.joining());
                        String page = "/" + TextFile.sha256(table).substring(0, 12);
                        return Work.NONE
                                .want(TextFile.of(path, manifest(site.imageName(SERVER, host), table, page)))
                                .expect(ServiceHealth.answers(
                                        "the static pod " + NAME,
                                        ServiceHealth.http(Listener.LOOPBACK, Integer.toString(PORT), page)));
                    });
                })
                .orElse(Work.NONE);
    }

    /** @param page tells this pod from the one that it replaces */
    private static String manifest(String image, String table, String page) {
        String start =
                "mkdir -p %1$s/cgi-bin && cd %1$s && printf %%s \"$IMAGES\" >images && echo ok >.%2$s && printf %%s \"$ANSWER\" >cgi-bin/images"
                        + " && chmod +x cgi-bin/images && exec httpd -f -p 127.0.0.1:%3$d -h %1$s";
        Map<String, Object> container = Documents.map(
                "name",
                NAME,
                "image",
                image,
                "imagePullPolicy",
                "Never",
                "command",
                List.of("sh", "-c", start.formatted(ROOT, page, PORT)),
                "env",
                List.of(
                        Documents.map("name", "IMAGES", "value", table),
                        Documents.map("name", "ANSWER", "value", ANSWER)),
                "securityContext",
                Documents.map("allowPrivilegeEscalation", false, "capabilities", Map.of("drop", List.of("ALL"))));
        return StaticPod.manifest(NAME, 1, container);
    }
}
