package provision.plan;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import com.github.difflib.patch.ChangeDelta;
import com.github.difflib.patch.Chunk;
import com.github.difflib.patch.Patch;
import java.util.List;
import java.util.Optional;
import org.apache.commons.codec.digest.DigestUtils;
import provision.diagnostic.Secret;
import provision.diagnostic.SecretText;
import provision.host.FileState;
import provision.host.InitSystem;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.host.ServiceSpec;

/** A small file, owned by root. A secret one is never shown. */
public record TextFile(String name, String mode, Secret content, boolean secret) implements Resource {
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
        return DigestUtils.sha256Hex(text);
    }

    @Override
    public List<Probe<?>> probes() {
        return List.of(FileState.withContent(name));
    }

    @Override
    public List<Change> compare(Observations seen) {
        return against(seen.known(FileState.withContent(name), name));
    }

    public List<Change> against(Optional<FileState> held) {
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

    /** A unified diff with its secrets masked. They are sought in the whole texts, as a name may lie outside a hunk. */
    public static String diff(String name, String old, String wanted) {
        List<String> before = SecretText.mask(old).lines().toList();
        List<String> after = SecretText.mask(wanted).lines().toList();
        Patch<String> shown = new Patch<>();
        DiffUtils.diff(old.lines().toList(), wanted.lines().toList())
                .getDeltas()
                .forEach(delta -> shown.addDelta(
                        new ChangeDelta<>(from(before, delta.getSource()), from(after, delta.getTarget()))));
        return String.join("\n", UnifiedDiffUtils.generateUnifiedDiff(name, name, before, shown, 2));
    }

    private static Chunk<String> from(List<String> lines, Chunk<String> place) {
        return new Chunk<>(place.getPosition(), lines.subList(place.getPosition(), place.getPosition() + place.size()));
    }
}
