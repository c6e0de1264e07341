package provision.plan;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import provision.diagnostic.Secret;
import provision.host.FileState;
import provision.host.InitSystem;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.host.ServiceSpec;

/** A small file, owned by root. A secret one is never shown. */
public record TextFile(String name, String mode, Secret content, boolean secret) implements Resource {
    private static final Pattern CREDENTIAL = Pattern.compile(
            "(?i)(?<=://)[^/@\\s]+(?=@)|(?<=(?:password|secret|token)=|(?:password|token|auth) = |(?:key-data|token): )\\S+");

    public static TextFile of(String path, String content) {
        return new TextFile(path, "644", new Secret(content), false);
    }

    /** For root alone, though it holds no key: shown in diffs. */
    public static TextFile restricted(String path, String content) {
        return new TextFile(path, "600", new Secret(content), false);
    }

    public static TextFile secret(String path, Secret content) {
        return new TextFile(path, "600", content, true);
    }

    /** A service's definition, for root alone as the CIS benchmark asks. */
    public static TextFile definition(InitSystem init, ServiceSpec service) {
        return restricted(init.definitionPath(service.name()), init.render(service));
    }

    public static String sha256(String text) {
        return FileState.sha256(text.getBytes(StandardCharsets.UTF_8));
    }

    @Override
    public List<Probe<?>> probes() {
        return List.of(FileState.withContent(name));
    }

    @Override
    public List<Change> compare(Observations seen) {
        Optional<FileState> held = seen.known(FileState.withContent(name), name);
        String sum = sha256(content.reveal());
        if (held.isPresent() && held.get().sha256().equals(sum)) {
            return permissions(name, mode, held.get());
        }
        String old = held.map(state -> state.content().reveal()).orElse("");
        return List.of(Change.of(
                        (held.isEmpty() ? "create " : "update ") + name, Script.of("install-file", name, mode, sum))
                .creating(held.isEmpty())
                .writing(
                        name,
                        secret || content.reveal().startsWith("-----BEGIN") ? "" : diff(name, old, content.reveal()))
                .reading(content.reveal()));
    }

    static List<Change> permissions(String path, String mode, FileState held) {
        return held.mode().equals(mode) && held.ownedByRoot()
                ? List.of()
                : List.of(Change.of(
                        "make " + path + " root's with mode " + mode + " (it has " + held.mode() + ")",
                        Script.of("set-mode", path, mode)));
    }

    /** A unified diff, with what looks like a password masked. */
    public static String diff(String name, String old, String wanted) {
        List<String> before = old.lines().toList();
        List<String> lines = UnifiedDiffUtils.generateUnifiedDiff(
                name, name, before, DiffUtils.diff(before, wanted.lines().toList()), 2);
        return CREDENTIAL.matcher(String.join("\n", lines)).replaceAll("********");
    }
}
