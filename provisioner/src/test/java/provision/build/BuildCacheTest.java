package provision.build;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.apache.commons.codec.digest.DigestUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import provision.cluster.Recipe;
import provision.diagnostic.Origin;
import provision.ssh.Output;
import provision.ssh.Shell;

class BuildCacheTest {
    private static final Origin ORIGIN = new Origin("hosts.yaml", 3, "artifacts");

    @TempDir
    Path root;

    @Test
    void theKeyFollowsEveryInputAndNothingElse() throws IOException {
        write(
                "server/go.mod",
                "module example.test/server\n\ngo 1.22\n\nreplace (\n\texample.test/api => ../api // shared\n)\n");
        write("api/go.mod", "module example.test/api\n");
        write("api/api.go", "package api\n");
        String key = target("amd64", "v1.0.0", Map.of()).key();

        write("server/.git/index", "moved on");
        write("unrelated/file", "beside it");
        assertThat(target("amd64", "v1.0.0", Map.of("GOPROXY", "off")).key()).isEqualTo(key);

        assertThat(target("arm64", "v1.0.0", Map.of()).key()).isNotEqualTo(key);
        assertThat(target("amd64", "v1.0.1", Map.of()).key()).isNotEqualTo(key);
        assertThat(target("amd64", "v1.0.0", Map.of("GOFLAGS", "-tags=x")).key())
                .isNotEqualTo(key);
        write("api/api.go", "package api // edited\n");
        assertThat(target("amd64", "v1.0.0", Map.of()).key()).isNotEqualTo(key);
    }

    @Test
    void aBuildIsFoundByItsGoVersionUntilItIsDamaged() throws IOException {
        write("server/go.mod", "module example.test/server\n");
        Target target = target("amd64", "", Map.of());
        BuildCache cache = BuildCache.in(root.resolve("cache"));
        Path kept = cache.keep(target, "1.24.1", Files.writeString(cache.draft(), "program"));

        assertThat(cache.find(target, "1.24.1")).contains(kept);
        assertThat(cache.find(target, "1.25.0")).isEmpty();
        assertThat(cache.latest(target)).contains(kept);
        Files.writeString(kept, "progra");
        assertThat(cache.find(target, "1.24.1")).isEmpty();
        assertThat(cache.latest(target)).isEmpty();
    }

    @Test
    void aFolderThatIsNoModuleIsNamed() {
        assertThatThrownBy(() -> Checkout.read(root.resolve("typo"), ORIGIN)).hasMessageContaining("build-source");
    }

    @Test
    void aBinaryThatChangesOnTheWayIsRefused() throws IOException {
        // The build host's scripts run here; only the sum that it states is spoilt.
        Shell local = new LocalShell();
        Shell garbling = new Shell() {
            @Override
            public Output run(String script, Input input, Duration limit) {
                if (script.contains("mktemp")) {
                    return new Output(0, root.toString(), "");
                }
                Output output = local.run(script, input, limit);
                return new Output(
                        output.status(), output.stdout().replaceFirst("^\\p{XDigit}{64} ", "0 "), output.stderr());
            }

            @Override
            public Output download(String script, Sink sink, Duration limit) {
                return local.download(script, sink, limit);
            }

            @Override
            public void close() {}
        };
        write("out", "program");
        Workshop workshop = new Workshop(garbling, "builder", BuildCache.in(root));

        assertThatThrownBy(() -> workshop.collect(root.resolve("arrived")))
                .hasMessageContaining("arrived with " + DigestUtils.sha256Hex("program"));
    }

    private Target target(String arch, String version, Map<String, String> environment) {
        Path dir = root.resolve("server");
        return new Target(
                new Recipe("kubelet", dir, null, null, null, "", environment, ORIGIN),
                arch,
                Checkout.read(dir, ORIGIN),
                version);
    }

    private void write(String path, String text) throws IOException {
        Files.createDirectories(root.resolve(path).getParent());
        Files.writeString(root.resolve(path), text);
    }
}
