package provision.cli;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import provision.access.AccessList;
import provision.access.Granting;
import provision.access.Revocation;
import provision.components.Grant;
import provision.engine.Request;
import provision.plan.Procedure;
import provision.ssh.ShellWords;

@Command(
        name = "access",
        description = "Grant a kubeconfig to a person, list the grants, or revoke them.",
        footer = {
            "  provision access grant ann --role view --to ann.conf -i hosts.yaml",
            "  provision access list -i hosts.yaml",
            "  provision access revoke ann -i hosts.yaml"
        })
final class AccessCommand extends ProcedureCommand {
    private static final String GRANT = "grant";
    private static final String LIST = "list";
    private static final Map<String, Duration> UNITS = Map.of(
            "m",
            Duration.ofMinutes(1),
            "h",
            Duration.ofHours(1),
            "d",
            Duration.ofDays(1),
            "w",
            Duration.ofDays(7),
            "y",
            Duration.ofDays(365));

    @Parameters(index = "0", paramLabel = "ACTION", description = "grant, list or revoke.")
    String action = "";

    @Parameters(index = "1", arity = "0..1", paramLabel = "NAME", description = "The person.")
    String name = "";

    @Option(
            names = "--role",
            paramLabel = "ROLE",
            order = FIRST,
            description = "Such as view, edit, admin or cluster-admin.")
    String role = "";

    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NS",
            order = FIRST,
            description = "Give the role only there.")
    @Nullable
    String namespace;

    @Option(
            names = "--ttl",
            paramLabel = "TIME",
            order = FIRST,
            description = "How long it lasts, such as 90m, 12h or 1y (30d).")
    @Nullable
    String ttl;

    @Option(names = "--to", paramLabel = "FILE", order = FIRST, description = "The kubeconfig to write.")
    @Nullable
    Path to;

    @Override
    String applying() {
        List<String> words = new ArrayList<>(List.of("provision", "access", action, name));
        words.removeIf(String::isEmpty);
        if (action.equals(GRANT)) {
            words.addAll(List.of("--role", role));
            words.addAll(namespace == null ? List.of() : List.of("--namespace", namespace));
            words.addAll(ttl == null ? List.of() : List.of("--ttl", ttl));
            words.addAll(List.of("--to", String.valueOf(to)));
        }
        return words.stream().map(ShellWords::quote).collect(Collectors.joining(" "));
    }

    @Override
    public Request.Mode mode() {
        return action.equals(LIST) ? Request.Mode.LOOK : super.mode();
    }

    @Override
    public void validate() {
        require(
                List.of(GRANT, LIST, "revoke").contains(action),
                "access has no action \"" + action + "\"",
                "name grant, list or revoke");
        require(
                name.isEmpty() == action.equals(LIST),
                "access " + action + (name.isEmpty() ? " needs a name" : " takes no name"),
                "see the examples in the help");
        if (action.equals(GRANT)) {
            require(
                    name.matches("[a-z0-9][a-z0-9@._-]{0," + (Grant.LONGEST_NAME - 1) + "}")
                            && !name.equals(Grant.SHARED_USER),
                    "\"" + name + "\" cannot be a grant's name",
                    "use up to " + Grant.LONGEST_NAME + " lower-case letters, digits and @._- that are not "
                            + Grant.SHARED_USER);
            require(
                    !role.isEmpty() && to != null && !to.toString().isEmpty(),
                    "access grant needs --role and --to",
                    "add them, as in --role view --to " + name + ".conf");
            // An empty variable must not turn a grant for one namespace into one for all.
            require(
                    namespace == null || namespace.matches("[a-z0-9-]+"),
                    "\"" + namespace + "\" cannot be a namespace",
                    "name one, or leave --namespace out for the whole cluster");
            life();
        } else {
            require(
                    role.isEmpty() && namespace == null && ttl == null && to == null,
                    "--role, --namespace, --ttl and --to go with access grant",
                    "leave them out; to revoke one grant of several, give its identity from `access list`");
        }
        super.validate();
    }

    private Duration life() {
        Matcher time = Pattern.compile("([1-9]\\d{0,5})([mhdwy])").matcher(Objects.requireNonNullElse(ttl, "30d"));
        require(
                time.matches(),
                "--ttl \"" + ttl + "\" is no length of time",
                "give a number with m for minutes, h, d, w or y, as in 30d");
        return Objects.requireNonNull(UNITS.get(time.group(2))).multipliedBy(Long.parseLong(time.group(1)));
    }

    @Override
    Procedure procedure(Project project, Workspace workspace) {
        return action.equals(GRANT)
                ? new Granting(new Granting.Wish(
                        name, role, Objects.requireNonNullElse(namespace, ""), life(), Objects.requireNonNull(to)))
                : new Revocation(name);
    }

    @Override
    Project project(Workspace workspace) {
        return super.project(workspace).onControlPlane();
    }

    @Override
    public int run(Workspace workspace, Session session) {
        if (!action.equals(LIST)) {
            return super.run(workspace, session);
        }
        AccessList list = new AccessList();
        return look(
                workspace,
                session,
                list,
                reference -> reference.grants(list.found(), workspace.clock().instant()));
    }
}
