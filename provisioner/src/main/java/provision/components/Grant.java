package provision.components;

import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import provision.host.Probe;
import provision.host.Script;
import provision.kube.Documents;
import provision.kube.RoleBinding;
import provision.pki.Authority;
import provision.pki.Credential;
import provision.pki.Identity;
import provision.plan.Change;

/**
 * A person's rights: one binding, which is named after the one identity that it serves. That identity is in no group,
 * and ends in a random part. A binding is only ever made together with a new identity, so once it is deleted nothing
 * lets that kubeconfig back in.
 */
public record Grant(RoleBinding binding) {
    public static final String ADMIN_ROLE = "cluster-admin";
    public static final int LONGEST_NAME = 40;

    /** The user and the group in every admin kubeconfig of the first release. The group's binding has its name. */
    public static final String SHARED_USER = "kubernetes-admin";

    public static final String SHARED_GROUP = "provision:cluster-admins";

    public static final Probe<List<Grant>> CLUSTER_WIDE = RoleBinding.list(
                    "clusterrolebindings?labelSelector=provision%2Fgrant")
            .map(Grant::among);

    private static final Pattern USER = Pattern.compile("([^:]+):provision:[0-9a-f]{8}");
    private static final String UNTIL = "provision/until";
    private static final String ISSUER = "provision/issuer";

    public static List<Grant> among(List<RoleBinding> bindings) {
        return bindings.stream()
                .filter(binding ->
                        nameIn(binding.name()).isPresent() && binding.subjects().contains(binding.name()))
                .map(Grant::new)
                .sorted(Comparator.comparing(Grant::name))
                .toList();
    }

    /** The person behind a binding's subject, if that is one of ours. */
    public static Optional<String> nameIn(String subject) {
        Matcher user = USER.matcher(subject);
        return user.matches()
                ? Optional.of(user.group(1))
                : Optional.of(SHARED_USER).filter(any -> subject.equals(SHARED_GROUP) || subject.equals(SHARED_USER));
    }

    public static String newUser(String name) {
        return name + ":provision:" + UUID.randomUUID().toString().substring(0, 8);
    }

    public static Identity identity(String user) {
        return Identities.client(user).ofPerson();
    }

    /** What the audit log calls the holder. */
    public String user() {
        return binding.name().equals(SHARED_GROUP) ? SHARED_USER : binding.name();
    }

    public String name() {
        return nameIn(binding.name()).orElseThrow();
    }

    /** When the last of its certificates ends; empty if that is not on record. */
    public Optional<Instant> until() {
        try {
            return Optional.of(Instant.parse(binding.annotation(UNTIL)));
        } catch (DateTimeParseException unknown) {
            return Optional.empty();
        }
    }

    public boolean hasEnded(Instant now) {
        return until().filter(now::isAfter).isPresent();
    }

    /** Whether its latest certificate is of that authority. */
    public boolean isFrom(Authority authority) {
        return binding.annotation(ISSUER).equals(authority.fingerprint());
    }

    public String summary() {
        return user() + ": " + binding.role() + (binding.namespace().isEmpty() ? "" : " in " + binding.namespace())
                + until().map(end -> ", until " + end).orElse("");
    }

    /**
     * Makes the binding of a new identity.
     *
     * @param roleKind Role or ClusterRole
     * @param namespace "" for the whole cluster
     */
    public static Change create(Credential holder, Authority issuer, String roleKind, String role, String namespace) {
        String user = Authority.commonName(holder.certificate()).orElseThrow();
        Map<String, Object> metadata = Documents.map(
                "labels",
                Map.of("provision/grant", "1"),
                "annotations",
                notes(Authority.expiry(holder.certificate()).orElseThrow(), issuer));
        Map<String, Object> binding = Documents.merge(
                ApiObjects.binding(user, role, ApiObjects.subject("User", user)),
                Documents.map("metadata", metadata, "roleRef", Map.of("kind", roleKind)));
        Map<String, Object> placed = namespace.isEmpty()
                ? binding
                : Documents.merge(binding, Map.of("kind", "RoleBinding", "metadata", Map.of("namespace", namespace)));
        return Change.of(
                        "give " + user + " the role " + role + (namespace.isEmpty() ? "" : " in " + namespace),
                        Script.of(
                                "kubectl",
                                "apply",
                                "--server-side",
                                "--field-manager=provision",
                                "--validate=false",
                                "--filename=-"))
                .reading(Documents.json(placed))
                .viaApi();
    }

    /** Notes a further certificate of the same identity. It fails if the grant has been revoked meanwhile. */
    public Optional<Change> renew(Credential holder, Authority issuer) {
        Instant end = Authority.expiry(holder.certificate()).orElseThrow();
        Instant last = until().filter(end::isBefore).orElse(end);
        String patch = Documents.json(Map.of("metadata", Map.of("annotations", notes(last, issuer))));
        return Optional.of(Change.of(
                                "renew the grant of " + user(),
                                binding.kubectl("patch", "--type=merge", "--patch=" + patch))
                        .viaApi())
                .filter(any -> !isFrom(issuer) || !until().equals(Optional.of(last)));
    }

    private static Map<String, String> notes(Instant until, Authority issuer) {
        return new TreeMap<>(Map.of(UNTIL, until.toString(), ISSUER, issuer.fingerprint()));
    }

    public Change delete() {
        return Change.of("delete " + binding.title(), binding.kubectl("delete", "--ignore-not-found"))
                .viaApi();
    }
}
