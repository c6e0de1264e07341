package provision.journal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import provision.diagnostic.Finding;
import provision.diagnostic.Secret;
import provision.engine.Event;
import provision.engine.Outcome;
import provision.engine.Request;
import provision.engine.Result;
import provision.engine.Task;

class StateFolderTest {
    private static final Task ETCD = new Task("etcd", "node1");

    @TempDir
    Path folder;

    @Test
    void isPrivateAndIgnoredByGit() throws IOException {
        StateFolder state = StateFolder.beside(folder.resolve("prod.eu.yaml"));
        assertThat(state.readKubeconfig()).isEmpty();
        state.writeKubeconfig(new Secret("old"));
        state.writeKubeconfig(new Secret("new"));

        assertThat(state.root()).isEqualTo(folder.resolve(".provision/prod.eu"));
        assertThat(state.readKubeconfig()).contains(new Secret("new"));
        assertThat(mode(state.root())).isEqualTo("rwx------");
        assertThat(mode(state.kubeconfig())).isEqualTo("rw-------");
        assertThat(state.root().resolve(".gitignore")).hasContent("*");
        assertThat(state.root()).isDirectoryNotContaining("glob:**.tmp");
    }

    @Test
    void sparesAFolderThatHoldsTheUsersFiles() throws IOException {
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
        Files.writeString(folder.resolve(".gitignore"), "mine");
        Files.writeString(folder.resolve("kubeconfig"), "another cluster");
        new StateFolder(folder).writeKubeconfig(new Secret("ours"));

        assertThat(mode(folder)).isEqualTo("rwxr-xr-x");
        assertThat(Files.readAllLines(folder.resolve(".gitignore")))
                .contains("mine", "/kubeconfig*")
                .doesNotContain("*");
        assertThat(folder.resolve("kubeconfig.before-provision")).hasContent("another cluster");
    }

    @Test
    void refusesANewerFormat() throws IOException {
        Files.writeString(folder.resolve("provision-format"), "2\n");
        assertThatThrownBy(() -> begin(Request.Mode.APPLY)).hasMessageContaining("newer provision");
        assertThatThrownBy(new StateFolder(folder)::history).hasMessageContaining("state-folder-format");
        assertThat(folder.resolve("runs")).doesNotExist();
    }

    @Test
    void aJournalThatCannotBeReadIsNotTakenForAMissingRun() throws IOException {
        Files.createDirectories(folder.resolve("runs/1").resolve(Journal.FILE));
        assertThatThrownBy(() -> new StateFolder(folder).run(1)).hasMessageContaining("state-folder-unusable");
    }

    @Test
    void onlyASuccessfulApplyClearsAFailure() {
        finish(Request.Mode.APPLY, Result.FAILED);
        finish(Request.Mode.DRY_RUN, Result.OK);
        finish(Request.Mode.PREFLIGHT, Result.OK);
        finish(Request.Mode.APPLY, Result.BLOCKED);
        finish(Request.Mode.APPLY, Result.SKIPPED);
        assertThat(new StateFolder(folder).history().failed()).containsExactly(ETCD);

        finish(Request.Mode.APPLY, Result.CHANGED);
        assertThat(new StateFolder(folder).history().result(ETCD)).contains(Result.CHANGED);
    }

    @Test
    void aResetTakesEachHostsHistoryAndWithTheLastTheClusters() {
        Task other = new Task("etcd", "node2");
        Task dns = new Task("dns", null);
        Journal up = begin(Request.Mode.APPLY);
        List.of(ETCD, other, dns)
                .forEach(task ->
                        up.add(new Event.Finished(task.stage(), task.host(), Result.FAILED, Duration.ZERO, "")));
        up.end(1);
        StateFolder state = new StateFolder(folder);
        Journal reset = state.begin("provision reset", "reset", Clock.systemUTC());

        reset.add(new Event.Started("preflight", "node2"));
        reset.add(new Event.Started("reset", "node1"));
        assertThat(state.history().failed()).containsExactly(other, dns);

        reset.add(new Event.Started("reset", "node2"));
        assertThat(state.history().failed()).isEmpty();
        assertThat(state.history().isEmpty()).isTrue();
    }

    @Test
    void aLinkedKubeconfigIsWrittenWhereItLies(@TempDir Path home) throws IOException {
        Path real = Files.writeString(home.resolve("config"), "old");
        Files.createSymbolicLink(folder.resolve("kubeconfig"), real);

        new StateFolder(folder).writeKubeconfig(new Secret("new"));

        assertThat(folder.resolve("kubeconfig")).isSymbolicLink();
        assertThat(real).hasContent("new");
    }

    @Test
    void oldRunsGoAndTheirResultsStay() throws IOException {
        StateFolder state = new StateFolder(folder);
        finish(Request.Mode.APPLY, Result.FAILED);
        Path mine = Files.writeString(folder.resolve("runs/0001/notes.txt"), "mine");
        IntStream.range(0, 19).forEach(i -> finish(Request.Mode.APPLY, Result.BLOCKED));
        IntStream.range(0, 100).forEach(i -> finish(Request.Mode.STATUS, Result.OK));

        assertThat(state.runNumbers())
                .hasSize(61)
                .startsWith(1, 11)
                .contains(20)
                .endsWith(120);
        assertThat(state.run(20)).isPresent();
        assertThat(mine).exists();
        assertThat(state.history().failed()).containsExactly(ETCD);

        finish(Request.Mode.APPLY, Result.OK);
        assertThat(state.history().result(ETCD)).contains(Result.OK);
    }

    @Test
    void aRunThatOutlivedLaterOnesIsPrunedInItsTurn() {
        IntStream.range(0, 10).forEach(i -> begin(Request.Mode.PREFLIGHT).end(0));
        IntStream.range(0, 20).forEach(i -> begin(Request.Mode.STATUS).end(0));
        IntStream.range(0, 40).forEach(i -> begin(Request.Mode.DRY_RUN).end(0));
        begin(Request.Mode.PREFLIGHT).end(0);
        assertThat(new StateFolder(folder).runNumbers()).contains(2, 21).doesNotContain(1, 20);
    }

    @Test
    void aRunThatIsStillGoingIsNotPruned() {
        Journal going = begin(Request.Mode.APPLY);
        IntStream.range(0, 70).forEach(i -> begin(Request.Mode.APPLY).end(Outcome.HELD.exitCode()));
        going.add(new Event.Finished(ETCD.stage(), ETCD.host(), Result.FAILED, Duration.ZERO, ""));
        going.end(1);
        begin(Request.Mode.STATUS).end(0);

        StateFolder state = new StateFolder(folder);
        assertThat(state.runNumbers()).hasSize(50);
        assertThat(state.history().failed()).containsExactly(ETCD);
        assertThat(state.history().lastWasRefused()).isTrue();
    }

    @Test
    void aTaskWhoseEndIsTornCountsAsFailed() throws IOException {
        finish(Request.Mode.APPLY, Result.OK);
        Journal journal = begin(Request.Mode.APPLY);
        journal.add(new Event.Started("preflight", "node1"));
        journal.add(new Event.Started("etcd", "node1"));
        Files.write(
                journal.logFile().resolveSibling("journal.jsonl"),
                "{\"event\":\"stage\",\"stage\":\"etcd\",\"host\":\"node1\",\"result\":\"ok\",\"é"
                        .getBytes(StandardCharsets.ISO_8859_1),
                StandardOpenOption.APPEND);
        assertThat(new StateFolder(folder).history().failed()).containsExactly(ETCD);
    }

    @Test
    void aFullDiskIsAWarningAndNoFailure() throws IOException {
        assumeTrue(Files.exists(Path.of("/dev/full")));
        Files.createSymbolicLink(folder.resolve("run.log"), Path.of("/dev/full"));
        Journal journal = new Journal(folder, "provision up", "apply", Clock.systemUTC());
        assertThat(journal.gap()).isEmpty();
        journal.log("a line");
        assertThat(journal.gap().map(Finding::id)).contains("journal-incomplete");
    }

    private Journal begin(Request.Mode mode) {
        return new StateFolder(folder).begin("provision up", mode, Clock.systemUTC());
    }

    private void finish(Request.Mode mode, Result result) {
        Journal journal = begin(mode);
        journal.add(new Event.Finished(ETCD.stage(), ETCD.host(), result, Duration.ZERO, ""));
        journal.end(0);
    }

    private static String mode(Path path) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
    }
}
