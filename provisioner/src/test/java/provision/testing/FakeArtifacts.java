package provision.testing;

import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import provision.artifacts.Answer;
import provision.artifacts.Artifacts;
import provision.artifacts.Binary;
import provision.artifacts.Elf;
import provision.artifacts.Image;
import provision.plan.TextFile;

/** Has every binary and image, for whichever architecture is asked. None of the binaries runs here. */
public class FakeArtifacts implements Artifacts {
    public record FakeBinary(Path path, long size, String sha256, Optional<Elf> elf, Optional<String> version)
            implements Binary {
        @Override
        public Optional<Answer> run(List<String> args) {
            return Optional.empty();
        }
    }

    public record FakeImage(Path path, long size, String sha256, List<String> references, Optional<String> arch)
            implements Image {
        @Override
        public InputStream open() {
            return InputStream.nullInputStream();
        }
    }

    @Override
    public Optional<Binary> binary(String name, String arch) {
        String version = name.startsWith("kube")
                ? "1.34.3"
                : name.startsWith("etcd") ? "3.5.16" : name.equals("containerd") ? "1.7.24" : null;
        return Optional.of(new FakeBinary(
                Path.of("/artifacts", name),
                50 << 20,
                TextFile.sha256(name),
                Optional.of(new Elf(arch, null, List.of(), null, List.of())),
                Optional.ofNullable(version)));
    }

    @Override
    public Optional<Image> image(String role, String arch) {
        return Optional.of(new FakeImage(
                Path.of("/artifacts/images", role + ".tar"),
                1 << 20,
                TextFile.sha256(role),
                List.of("images.test/" + role + ":1"),
                Optional.of(arch)));
    }

    @Override
    public Image archive(Path file) {
        return image(file.getFileName().toString(), "amd64").orElseThrow();
    }

    @Override
    public String searched(String name, String arch) {
        return "/artifacts/" + name;
    }

    @Override
    public Binary program(String name, Path file) {
        return binary(name, "amd64").orElseThrow();
    }
}
