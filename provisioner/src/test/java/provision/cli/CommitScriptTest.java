package provision.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommitScriptTest {
    private static final String SCRIPT = "provisioner/src/dist/commit";

    @TempDir
    Path folder;

    private String head;

    @BeforeEach
    void makeRepository() throws Exception {
        Path script = folder.resolve("main").resolve(SCRIPT);
        Files.createDirectories(script.getParent());
        Files.copy(Path.of("..", SCRIPT), script);
        head = shell("""
                cd main && git init -q && git add . &&
                git -c user.name=test -c user.email=test@lab.invalid commit -qm First && git rev-parse --short HEAD""");
    }

    @Test
    void aWorktreeHasItsOwnState() throws Exception {
        shell("git -C main worktree add -q ../other && touch other/new");

        assertThat(shell("sh main/" + SCRIPT)).isEqualTo(head);
        assertThat(shell("sh other/" + SCRIPT)).isEqualTo(head + "-dirty");
    }

    @Test
    void aCopyInsideAnotherRepositoryHasNoCommit() throws Exception {
        shell("mkdir main/copy && cp -R main/provisioner main/copy");

        assertThat(shell("sh main/copy/" + SCRIPT)).isEmpty();
        assertThat(shell("mkdir main/copy/.git && sh main/copy/" + SCRIPT)).isEmpty();
    }

    private String shell(String script) throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder("sh", "-c", script).directory(folder.toFile());
        // In a git hook these name the real repository.
        builder.environment().keySet().removeIf(name -> name.startsWith("GIT_"));
        builder.environment().put("GIT_CONFIG_GLOBAL", "/dev/null");
        Process process = builder.redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        return output.strip();
    }
}
