package provision.components;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import provision.cluster.Endpoint;
import provision.diagnostic.Finding;
import provision.diagnostic.Secret;
import provision.kube.Documents;
import provision.pki.Authority;
import provision.pki.Credential;
import provision.plan.Site;

/**
 * One cluster's part of the operator's kubeconfig: a user, a cluster and a context for each {@link Entrance}, and an
 * extension that lists them. Their names end in {@code @} and the start of the cluster's id. Nothing else in the file
 * changes, and nothing at all in one that does not parse.
 */
public final class AdminKubeconfig {
    private static final String CONTEXT = "context";
    private static final String CLUSTER = "cluster";
    private static final String USER = "user";
    private static final String EXTENSION = "extension";
    private static final String ADMIN = "admin";
    private static final String NOTES = "provision";
    private static final String AUTHORITY = "certificate-authority-data";
    private static final String CERTIFICATE = "client-certificate-data";
    private static final String KEY = "client-key-data";

    private final KubeconfigText text;
    private final KubeconfigEntries held;
    /** "" for the plain names of a file from before they were unique. */
    private final String suffix;

    private AdminKubeconfig(KubeconfigText text, String suffix) {
        this.text = text;
        this.held = new KubeconfigEntries(text.content());
        this.suffix = suffix;
    }

    /**
     * A missing file reads as an empty one.
     *
     * @param clusterId if it is not known, the file's only cluster of ours is meant
     */
    public static AdminKubeconfig read(Optional<Secret> file, Optional<String> clusterId) {
        KubeconfigText text = KubeconfigText.of(file.map(Secret::reveal).orElse(""));
        List<String> suffixes = new KubeconfigEntries(text.content())
                .names(EXTENSION).stream()
                        .filter(name -> name.matches(NOTES + "(@.+)?"))
                        .map(name -> name.substring(NOTES.length()))
                        .toList();
        Optional<String> only = suffixes.stream().findFirst().filter(first -> suffixes.size() == 1);
        return new AdminKubeconfig(
                text, clusterId.map(id -> name("", id)).or(() -> only).orElse(""));
    }

    public static AdminKubeconfig read(Optional<Secret> file) {
        return read(file, Optional.empty());
    }

    /** What an entrance's context and cluster are called. */
    public static String name(String entrance, String clusterId) {
        return entrance + "@" + clusterId.substring(0, Math.min(8, clusterId.length()));
    }

    /** An error if the file cannot be edited. */
    public Optional<Finding> fault() {
        return text.fault()
                .map(
                        reason -> Finding.error(
                                        "kubeconfig-invalid", "the kubeconfig cannot be parsed, and stays as it is")
                                .seen(reason)
                                .fix(
                                        "fix the file, or move it away; `provision kubeconfig` then writes the cluster's entries"));
    }

    /** The admin's certificate as PEM, if there is one. */
    public Optional<String> certificate() {
        return decode(held.get(USER, ADMIN + suffix).path(CERTIFICATE))
                .or(() -> decode(held.get(USER, ADMIN).path(CERTIFICATE))
                        .filter(any -> held.names(EXTENSION).contains(NOTES)));
    }

    /** Also under the plain name that {@link #updated} is about to replace. */
    public Optional<Credential> credential(Authority authority) {
        return credential(held.get(USER, ADMIN + suffix))
                .or(() -> credential(held.get(USER, ADMIN))
                        .filter(any -> issuedAdmin(authority.credential().certificate())));
    }

    /** A file of its own for another person, with a context for each entrance. */
    public static Secret granted(
            Site site, List<Entrance> entrances, String person, Credential credential, String namespace) {
        KubeconfigEntries file =
                new KubeconfigEntries((ObjectNode) Documents.tree(Documents.map("apiVersion", "v1", "kind", "Config")));
        String user = name(person, site.clusterId());
        embed(file.edit(USER, user), credential);
        for (Entrance entrance : entrances) {
            String name = name(entrance.name(), site.clusterId());
            describe(file.edit(CLUSTER, name), entrance, site.trust().cluster());
            ObjectNode context = file.edit(CONTEXT, name).put(CLUSTER, name).put(USER, user);
            if (!namespace.isEmpty()) {
                context.put("namespace", namespace);
            }
        }
        Entrance best = entrances.stream().filter(Entrance::works).findFirst().orElse(entrances.get(0));
        file.file().put(KubeconfigEntries.CURRENT, name(best.name(), site.clusterId()));
        return new Secret(
                Documents.yaml(Documents.fromYaml(file.file().toString()).orElseThrow()));
    }

    /** The identity in a file that {@link #granted} wrote for that person, unless other users were added to it. */
    public Optional<String> grantedUser(String person) {
        return Optional.of(person + suffix)
                .filter(user -> held.names(USER).equals(List.of(user)))
                .flatMap(user -> decode(held.get(USER, user).path(CERTIFICATE)))
                .flatMap(Authority::commonName);
    }

    private static void embed(ObjectNode user, Credential credential) {
        user.remove(List.of("client-certificate", "client-key"));
        user.put(CERTIFICATE, encode(credential.certificate()))
                .put(KEY, encode(credential.key().reveal()));
    }

    public String currentContext() {
        return held.current();
    }

    public String currentServer() {
        return held.get(CLUSTER, clusterOf(held, held.current())).path("server").asText();
    }

    /** The context that needs {@link #tunnel}. */
    public String tunnelContext() {
        return Entrance.TUNNEL + suffix;
    }

    /** The command that keeps the tunnel open, if there is a context for one. */
    public Optional<String> tunnel() {
        return Optional.of(held.get(EXTENSION, NOTES + suffix).path("tunnel").asText())
                .filter(command -> !command.isEmpty());
    }

    /**
     * The text with a context for each entrance. There is at least one, and the preferred comes first.
     *
     * @param hosts the node names that our contexts may have had, a departing host's included
     *
     */
    public Secret updated(Site site, List<Entrance> entrances, Collection<String> hosts, Credential credential) {
        Authority authority = site.trust().cluster();
        KubeconfigEntries file = new KubeconfigEntries(text.content().deepCopy());
        file.file().putIfAbsent("apiVersion", Documents.tree("v1"));
        file.file().putIfAbsent("kind", Documents.tree("Config"));
        boolean automatic = chosenByUs();
        adopt(file, authority.credential().certificate(), hosts);
        List<String> before = recorded(file);
        List<String> names =
                entrances.stream().map(each -> each.name() + suffix).toList();
        // A new context starts in the namespace that the operator was working in.
        String namespace = before.contains(clusterOf(file, file.current()))
                ? file.get(CONTEXT, file.current()).path("namespace").asText("")
                : "";
        String current = choose(file, entrances, before, automatic);

        for (Entrance entrance : entrances) {
            String name = entrance.name() + suffix;
            describe(file.edit(CLUSTER, name), entrance, authority);
            boolean isNew = !file.names(CONTEXT).contains(name);
            ObjectNode context = file.edit(CONTEXT, name).put(CLUSTER, name);
            context.putIfAbsent(USER, Documents.tree(ADMIN + suffix));
            if (isNew && !namespace.isEmpty()) {
                context.put("namespace", namespace);
            }
        }
        before.stream().filter(name -> !names.contains(name)).forEach(name -> removeEntrance(file, name));

        embed(file.edit(USER, ADMIN + suffix), credential);

        ObjectNode notes = file.edit(EXTENSION, NOTES + suffix);
        notes.set("contexts", Documents.tree(names));
        if (automatic || !current.equals(file.current())) {
            notes.put("chosen", current);
        }
        notes.remove("tunnel");
        entrances.stream()
                .filter(each -> !each.command().isEmpty())
                .forEach(each -> notes.put("tunnel", each.command()));
        file.file().put(KubeconfigEntries.CURRENT, current);
        return new Secret(text.with(file.file()));
    }

    /**
     * The text without the cluster's entries.
     *
     * @param hosts the cluster's node names
     */
    public Secret removed(Collection<String> hosts) {
        KubeconfigEntries file = new KubeconfigEntries(text.content().deepCopy());
        List<String> ours = recorded(file);
        // Without the hosts' keys, the cluster's authority is the one that our entries name.
        Optional<String> authority = (ours.isEmpty() ? held.names(CLUSTER) : ours)
                .stream()
                        .flatMap(name -> decode(held.get(CLUSTER, name).path(AUTHORITY)).stream())
                        .filter(each ->
                                !ours.isEmpty() || (held.names(EXTENSION).contains(NOTES) && issuedAdmin(each)))
                        .findFirst();
        if (authority.isEmpty() && ours.isEmpty()) {
            return new Secret(text.text());
        }
        AdminKubeconfig named = suffix.isEmpty() ? new AdminKubeconfig(text, "@ended") : this;
        authority.ifPresent(pem -> named.adopt(file, pem, hosts));
        for (String name : named.recorded(file)) {
            removeEntrance(file, name);
            if (file.current().equals(name)) {
                file.file().put(KubeconfigEntries.CURRENT, "");
            }
        }
        file.remove(USER, ADMIN + named.suffix);
        file.remove(EXTENSION, NOTES + named.suffix);
        // The operator's contexts stay as they are, though they lead nowhere now.
        file.names(CONTEXT).stream()
                .filter(name -> held.get(CONTEXT, name).isObject())
                .forEach(name -> file.edit(CONTEXT, name).setAll((ObjectNode) held.get(CONTEXT, name)));
        return new Secret(text.with(file.file()));
    }

    /** Whether deleting the file would lose nothing: no entry, no setting and no comment. */
    public boolean isEmpty() {
        return text.fault().isEmpty()
                && !text.text().contains("#")
                && text.content().properties().stream()
                        .filter(field -> !List.of("apiVersion", "kind").contains(field.getKey()))
                        .allMatch(field -> field.getValue().isEmpty()
                                && field.getValue().asText("").isEmpty());
    }

    /** The operator's choice stays unless it leads to a dead entrance of ours. Ours may be outdone, too. */
    private String choose(KubeconfigEntries file, List<Entrance> entrances, List<String> before, boolean automatic) {
        String current = file.current();
        String cluster = file.names(CONTEXT).contains(current) ? clusterOf(file, current) : current;
        Optional<Entrance> used = entrances.stream()
                .filter(each -> cluster.equals(each.name() + suffix))
                .findFirst();
        Optional<Entrance> best = entrances.stream().filter(Entrance::works).findFirst();
        // Among control-plane hosts none is better, so our own choice moves only to a load balancer or off a tunnel.
        boolean outdone = automatic
                && (current.equals(tunnelContext())
                        || best.filter(each -> each.name().equals(Entrance.LOAD_BALANCER))
                                .isPresent());
        boolean stays = used.map(each -> best.isEmpty() || (each.works() && !outdone))
                .orElse(!current.isEmpty() && !before.contains(cluster) && !automatic);
        return stays ? current : best.orElse(entrances.get(0)).name() + suffix;
    }

    /** In a file that we never wrote for this cluster, it may be our choice for the one that was here before. */
    private boolean chosenByUs() {
        boolean known = held.names(EXTENSION).contains(NOTES + suffix);
        return held.names(EXTENSION).stream()
                .filter(name -> known ? name.equals(NOTES + suffix) : name.matches(NOTES + "(@.+)?"))
                .anyMatch(name ->
                        held.get(EXTENSION, name).path("chosen").asText().equals(held.current()));
    }

    /** Gives unique names to the plainly named entries that are provably this cluster's, by its authority. */
    private void adopt(KubeconfigEntries file, String authority, Collection<String> hosts) {
        List<String> plain = Stream.concat(Stream.of(Entrance.LOAD_BALANCER, Entrance.TUNNEL), hosts.stream())
                .distinct()
                .filter(name -> decode(held.get(CLUSTER, name).path(AUTHORITY))
                        .filter(pem -> pem.strip().equals(authority.strip()))
                        .isPresent())
                .toList();
        // Once there are unique names, a plain one is the operator's, unless an older release has written since.
        if (!held.names(EXTENSION).contains(NOTES) && held.names(EXTENSION).contains(NOTES + suffix)) {
            return;
        }
        boolean ourAdmin = issuedAdmin(authority);
        if (plain.isEmpty() && !ourAdmin) {
            return;
        }
        for (String name : plain) {
            if (clusterOf(file, name).equals(name)) {
                file.rename(CONTEXT, name, name + suffix);
            }
            file.rename(CLUSTER, name, name + suffix);
            file.edit(EXTENSION, NOTES + suffix).withArrayProperty("contexts").add(name + suffix);
        }
        if (ourAdmin) {
            file.rename(USER, ADMIN, ADMIN + suffix);
        }
        file.remove(EXTENSION, NOTES);
    }

    private List<String> recorded(KubeconfigEntries file) {
        return file.get(EXTENSION, NOTES + suffix)
                .path("contexts")
                .valueStream()
                .map(JsonNode::asText)
                .toList();
    }

    private static void removeEntrance(KubeconfigEntries file, String name) {
        file.remove(CONTEXT, name);
        file.remove(CLUSTER, name);
    }

    /** Other fields, such as a proxy-url, are the operator's. */
    private static void describe(ObjectNode cluster, Entrance entrance, Authority authority) {
        cluster.put("server", new Endpoint(entrance.address(), entrance.port()).url());
        if (entrance.certified()) {
            cluster.remove("tls-server-name");
        } else {
            cluster.put("tls-server-name", "kubernetes");
        }
        // kubectl refuses either of these beside the authority's data.
        cluster.remove(List.of("certificate-authority", "insecure-skip-tls-verify"));
        cluster.put(AUTHORITY, encode(authority.credential().certificate()));
    }

    private boolean issuedAdmin(String authority) {
        return Authority.signed(
                authority, decode(held.get(USER, ADMIN).path(CERTIFICATE)).orElse(""));
    }

    private static Optional<Credential> credential(JsonNode user) {
        return decode(user.path(CERTIFICATE))
                .flatMap(
                        certificate -> decode(user.path(KEY)).map(key -> new Credential(certificate, new Secret(key))));
    }

    private static String clusterOf(KubeconfigEntries file, String context) {
        return file.get(CONTEXT, context).path(CLUSTER).asText();
    }

    private static Optional<String> decode(JsonNode field) {
        try {
            return Optional.of(new String(Base64.getDecoder().decode(field.asText()), StandardCharsets.UTF_8))
                    .filter(text -> !text.isEmpty());
        } catch (IllegalArgumentException damaged) {
            return Optional.empty();
        }
    }

    private static String encode(String text) {
        return Base64.getEncoder().encodeToString(text.getBytes(StandardCharsets.UTF_8));
    }
}
