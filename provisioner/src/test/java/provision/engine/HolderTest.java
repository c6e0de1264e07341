package provision.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import provision.host.Fields;

class HolderTest {
    @TempDir
    Path proc;

    private Processes table;
    private Holder self;

    @BeforeEach
    void describeTheController() throws IOException {
        Files.createDirectories(proc.resolve("sys/kernel/random"));
        Files.writeString(proc.resolve("sys/kernel/hostname"), "laptop\n");
        Files.writeString(proc.resolve("sys/kernel/random/boot_id"), "boot\n");
        Files.createSymbolicLink(
                Files.createDirectories(proc.resolve("self/ns")).resolve("pid"), Path.of("pid:[1]"));
        process("self", "R", 900);
        table = new Processes(proc);
        self = Holder.thisRun(table, "provision up", Clock.systemUTC());
    }

    private void process(String pid, String state, int began) throws IOException {
        Files.writeString(
                Files.createDirectories(proc.resolve(pid)).resolve("stat"),
                pid + " (a) Z (name) " + state + " 0".repeat(18) + " " + began + " 0 0\n");
    }

    private boolean dead(String user, String processes) {
        return self.outlives(new Holder("token", user, "laptop", "42", processes, "500", "provision up", ""), table);
    }

    private boolean dead() {
        return dead(self.user(), self.processes());
    }

    @Test
    void aProcessThatRunsOrIsSuspendedIsAlive() throws IOException {
        process("42", "S", 500);
        assertThat(dead()).isFalse();
        process("42", "T", 500);
        assertThat(dead()).isFalse();
    }

    @Test
    void oneThatIsGoneOrAZombieOrWhosePidIsReusedIsDead() throws IOException {
        assertThat(dead()).isTrue();
        process("42", "Z", 500);
        assertThat(dead()).isTrue();
        process("42", "S", 800);
        assertThat(dead()).isTrue();
    }

    @Test
    void aContainerOrACloneWithTheSameHostNameIsAnotherController() {
        assertThat(dead(self.user(), "boot pid:[1]")).isTrue();
        assertThat(dead(self.user(), "boot pid:[2]")).isFalse();
        assertThat(dead(self.user(), "other pid:[1]")).isFalse();
    }

    @Test
    void anotherUsersProcessMayOnlyBeHidden() throws IOException {
        assertThat(dead("colleague", self.processes())).isFalse();
        process("1", "S", 1);
        assertThat(dead("colleague", self.processes())).isTrue();
    }

    @Test
    void withoutProcJavaIsAsked() throws IOException, InterruptedException {
        Processes elsewhere = new Processes(proc.resolve("none"));
        Process ended = new ProcessBuilder("true").start();
        ended.waitFor();

        assertThat(elsewhere.began(self.pid())).isPresent();
        assertThat(elsewhere.began(Long.toString(ended.pid()))).isEmpty();
        assertThat(elsewhere.identity()).startsWith(Processes.local().hostName() + " ");
    }

    @Test
    void aCommandCannotAddLinesToTheLease() {
        Holder holder = Holder.thisRun(table, "provision restore 'a\nexpires 1'", Clock.systemUTC());

        assertThat(Fields.parse(holder.render(), ' ').all("expires")).isEmpty();
    }
}
