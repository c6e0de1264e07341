package provision.playbook;

import java.util.List;
import java.util.Optional;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;
import provision.diagnostic.Secret;
import provision.host.Fields;
import provision.host.FileState;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.plan.Change;
import provision.plan.Resource;
import provision.plan.TextFile;
import provision.ssh.ShellWords;

/** A user's file. Its diff is shown only if everybody on the host may read it, before and after. */
record OwnFile(String name, Access access, Content content, Origin origin) implements Resource {
    /** A part that is "" stays as it is; in a new file it is root, or as {@link #newMode} says. */
    record Access(String mode, String owner, String group) {}

    @Override
    public List<Probe<?>> probes() {
        return List.of(facts(), file());
    }

    private Probe<Fields> facts() {
        return Probe.of(Script.of("step-file", name, access.owner(), access.group()), text -> Fields.parse(text, '='));
    }

    private Probe<FileState> file() {
        return content.text().isPresent() ? FileState.withContent(name) : FileState.probe(name);
    }

    boolean differs(Observations seen) {
        return seen.known(file(), name)
                .filter(held -> held.sha256().equals(content.sha256()))
                .isEmpty();
    }

    @Override
    public List<Change> compare(Observations seen) {
        Fields facts = seen.known(facts(), name).orElseThrow();
        if (!facts.one("obstacle").isEmpty()) {
            throw new Failure(Finding.error("step-failed", name + " cannot be written as the playbook asks")
                    .seen(facts.one("obstacle"))
                    .from(origin)
                    .fix("fix the step; a missing user or group can be added by a command step above it"));
        }
        Optional<FileState> held = seen.known(file(), name);
        String mode = access.mode().isEmpty() ? held.map(FileState::mode).orElse(newMode()) : access.mode();
        String owner = facts.one("wanted");
        if (differs(seen)) {
            Script install = Script.of("install-file", name, mode, content.sha256());
            return List.of(Change.of(
                            (held.isEmpty() ? "create " : "update ") + name,
                            install.after("INSTALL_OWNER=" + ShellWords.quote(owner) + "\n"))
                    .creating(held.isEmpty())
                    .writing(
                            name,
                            isPublic(mode)
                                            && held.map(old -> isPublic(old.mode()))
                                                    .orElse(true)
                                    ? diff(held)
                                    : "")
                    .reading(content.bytes()));
        }
        String heldMode = held.orElseThrow().mode();
        return heldMode.equals(mode) && facts.one("held").equals(owner)
                ? List.of()
                : List.of(Change.of(
                                "give " + name + " mode " + mode + " and owner " + owner,
                                Script.of("step-access", name, mode, owner))
                        .because("it has " + heldMode + " and " + facts.one("held")));
    }

    /** A secret is for the file's owner, and for its group if the step names one. */
    private String newMode() {
        return !content.secret() ? "644" : access.group().isEmpty() ? "600" : "640";
    }

    private static boolean isPublic(String mode) {
        return (Integer.parseInt(mode, 8) & 4) != 0;
    }

    private String diff(Optional<FileState> held) {
        String old = held.map(state -> state.content().reveal()).orElse("");
        return content.text()
                .map(Secret::reveal)
                .filter(text -> Content.isText(old) && !(old + text).contains("PRIVATE KEY"))
                .map(text -> TextFile.diff(name, old, text))
                .orElse("");
    }
}
