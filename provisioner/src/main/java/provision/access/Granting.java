package provision.access;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.checks.ApiQuestion;
import provision.components.AdminKubeconfig;
import provision.components.Entrance;
import provision.components.Grant;
import provision.components.Knock;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Secret;
import provision.diagnostic.Spelling;
import provision.host.Observations;
import provision.host.Probe;
import provision.io.AtomicFile;
import provision.io.FileError;
import provision.io.SavedText;
import provision.kube.Documents;
import provision.kube.Kubectl;
import provision.kube.RoleBinding;
import provision.pki.Authority;
import provision.pki.Credential;
import provision.plan.ActionContext;
import provision.plan.Change;
import provision.plan.Check;
import provision.plan.Machine;
import provision.plan.Site;
import provision.plan.Stage;
import provision.plan.StageSpec;
import provision.plan.Work;
import provision.stages.AdminAccess;
import provision.stages.KeyErrand;

/**
 * {@code access grant}. The file comes before its binding, so a killed run leaves no rights that nobody holds. A file
 * that has this very grant is renewed.
 */
public final class Granting extends KeyErrand {
    private final Wish wish;
    private final Probe<JsonNode> clusterRoles = Kubectl.get(RoleBinding.API + "clusterroles");
    private final Probe<JsonNode> roles;
    private final Probe<JsonNode> namespaces = Kubectl.get("/api/v1/namespaces");
    private volatile List<Grant> grants = List.of();
    private volatile String roleKind = "ClusterRole";

    /** What is asked for. The namespace is "" for the whole cluster. */
    public record Wish(String name, String role, String namespace, Duration life, Path file) {}

    public Granting(Wish wish) {
        this.wish = wish;
        this.roles = Kubectl.get(RoleBinding.API + "roles?fieldSelector=metadata.namespace%3D" + wish.namespace());
    }

    @Override
    public String name() {
        return "access";
    }

    @Override
    protected List<Check> checks() {
        return List.of(new ApiQuestion(
                Stream.concat(RoleBinding.ALL.stream(), Stream.of(clusterRoles, roles, namespaces))
                        .toList(),
                this::judge));
    }

    private List<Finding> judge(Site site, Observations seen) {
        grants = Grant.among(RoleBinding.all(seen));
        earlierUser(site);
        if (!wish.namespace().isEmpty() && !names(seen, namespaces).contains(wish.namespace())) {
            throw unknown("namespace", wish.namespace(), names(seen, namespaces));
        }
        List<String> known = new ArrayList<>(names(seen, clusterRoles));
        roleKind = known.contains(wish.role()) ? "ClusterRole" : "Role";
        known.addAll(wish.namespace().isEmpty() ? List.of() : names(seen, roles));
        if (!known.contains(wish.role())) {
            throw unknown("role", wish.role(), known);
        }
        return List.of();
    }

    private static List<String> names(Observations seen, Probe<JsonNode> list) {
        return Documents.elements(seen.known(list, "the roles and namespaces")
                        .orElseThrow()
                        .path("items"))
                .map(item -> item.at("/metadata/name").asText())
                .toList();
    }

    private static Failure unknown(String kind, String name, List<String> known) {
        return new Failure(Finding.error("access-unknown", "the cluster has no " + kind + " \"" + name + "\"")
                .seen("it has "
                        + known.stream()
                                .filter(each -> !each.startsWith("system:"))
                                .limit(30)
                                .collect(Collectors.joining(", ")))
                .fix(Spelling.nearest(name, known)
                        .map(near -> "did you mean " + near + "?")
                        .orElse("name one of these, or create it first")));
    }

    /** Throws a failure if the file would replace anything but an earlier grant to this person. */
    private Optional<String> earlierUser(Site site) {
        Path file = wish.file();
        try {
            if (Files.isRegularFile(file) && Files.size(file) > 0) {
                Secret text = new Secret(SavedText.lenient(Files.readAllBytes(file)));
                return Optional.of(AdminKubeconfig.read(Optional.of(text), Optional.of(site.clusterId()))
                        .grantedUser(wish.name())
                        .orElseThrow(() ->
                                unwritable(file + " exists, and is not a grant of this cluster to " + wish.name())));
            }
        } catch (IOException e) {
            throw unwritable(FileError.describe(e));
        }
        Path folder = Objects.requireNonNullElse(file.toAbsolutePath().getParent(), file);
        if (Files.exists(file) && !Files.isRegularFile(file)) {
            throw unwritable(file + " is not a plain file");
        }
        if (!Files.isDirectory(folder) || !Files.isWritable(folder)) {
            throw unwritable(folder + " is no folder that you can write to");
        }
        return Optional.empty();
    }

    private static Failure unwritable(String reason) {
        return new Failure(Finding.error("access-file", "the kubeconfig cannot be written there")
                .seen(reason)
                .fix("name a new file with --to, in a folder that exists"));
    }

    @Override
    public List<Stage> stages(List<Stage> playbook) {
        String description = "write " + wish.file() + " for " + wish.name() + ", with the role " + wish.role()
                + (wish.namespace().isEmpty() ? " in the whole cluster" : " in " + wish.namespace());
        return List.of(StageSpec.of(
                "grant",
                "Writes a kubeconfig with an identity of its own, and binds its role",
                Set.of(),
                (site, host) -> AdminAccess.withEntrances(
                        site,
                        entrances -> Work.NONE.act(description, context -> grant(site, host, entrances, context)))));
    }

    private void grant(Site site, Machine host, List<Entrance> entrances, ActionContext context)
            throws InterruptedException {
        Authority authority = site.trust().cluster();
        Optional<Grant> renewed = earlierUser(site)
                .flatMap(user -> grants.stream()
                        .filter(grant -> grant.user().equals(user))
                        .findFirst())
                .filter(grant -> grant.binding().role().equals(wish.role())
                        && grant.binding().namespace().equals(wish.namespace()));
        String user = renewed.map(Grant::user).orElseGet(() -> Grant.newUser(wish.name()));
        Credential credential = authority.issue(
                Grant.identity(user), site.clock(), site.clock().instant().plus(wish.life()));
        // The list must never show an end before that of a file which works.
        for (Change note : renewed.flatMap(grant -> grant.renew(credential, authority)).stream()
                .toList()) {
            context.apply(host, note);
        }
        try {
            AtomicFile.write(
                    Files.exists(wish.file())
                            ? wish.file().toRealPath()
                            : wish.file().toAbsolutePath(),
                    AdminKubeconfig.granted(site, entrances, wish.name(), credential, wish.namespace())
                            .reveal());
        } catch (IOException e) {
            throw unwritable(FileError.describe(e));
        }
        if (renewed.isEmpty()) {
            context.apply(host, Grant.create(credential, authority, roleKind, wish.role(), wish.namespace()));
        }
        context.apply(host, Knock.apiserver(site, host).expecting(true, "the new kubeconfig", Knock.pem(credential)));
        context.report(Finding.info(
                        "access-granted",
                        wish.file() + " lets " + wish.name() + " in until "
                                + (site.trust()
                                                .rotation()
                                                .filter(begun -> !begun.to()
                                                        .cluster()
                                                        .fingerprint()
                                                        .equals(authority.fingerprint()))
                                                .isPresent()
                                        ? "the CA's rotation ends"
                                        : Authority.expiry(credential.certificate())
                                                .orElseThrow()))
                .seen("the audit log calls its holder " + user)
                .fix("hand it over as you would a password; `provision access revoke " + wish.name()
                        + "` shuts it out"));
        List<Grant> others = grants.stream()
                .filter(grant -> grant.name().equals(wish.name())
                        && !grant.user().equals(user)
                        && !grant.hasEnded(site.clock().instant()))
                .toList();
        if (!others.isEmpty()) {
            context.report(Finding.warning(
                            "access-granted", "the earlier kubeconfigs of " + wish.name() + " keep their rights")
                    .seen(others.stream().map(Grant::summary).collect(Collectors.joining("\n")))
                    .fix(others.stream()
                            .map(grant -> "`provision access revoke " + grant.user() + "`")
                            .collect(Collectors.joining(", ", "to end them, run ", ""))));
        }
    }
}
