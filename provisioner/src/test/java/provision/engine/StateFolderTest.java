package provision.engine;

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
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import provision.diagnostic.Finding;
import provision.diagnostic.Secret;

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
    void onlyOurOwnKubeconfigIsDropped() throws IOException {
        Files.writeString(folder.resolve("kubeconfig"), "another cluster");
        StateFolder state = new StateFolder(folder);
        begin(Request.Mode.APPLY).end(0);
        assertThat(state.dropKubeconfig()).isFalse();

        state.writeKubeconfig(new Secret("ours"));
        assertThat(state.dropKubeconfig()).isTrue();
        assertThat(state.kubeconfig()).doesNotExist();
        assertThat(folder.resolve("kubeconfig.before-provision")).hasContent("another cluster");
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
