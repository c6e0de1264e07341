package provision.artifacts;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import provision.testing.LabArtifacts;

class ArtifactsIT {
    @TempDir
    Path cache;

    @ParameterizedTest
    @ValueSource(strings = {"1.36.3", "1.34.3", "1.23.6", "1.17.5"})
    void theBytesGiveTheVersionThatRunningGives(String version) throws Exception {
        Artifacts artifacts = LabArtifacts.of(version, cache);
        for (String name : List.of("kube-apiserver", "kube-proxy", "kubelet", "kubectl", "etcd", "containerd")) {
            Binary binary = artifacts.binary(name, "amd64").orElseThrow();
            Optional<String> printed =
                    Versions.question(name).flatMap(binary::run).flatMap(Versions::printed);
            assertThat(Versions.embedded(name, ElfFile.read(binary.path()).orElseThrow()))
                    .as(name)
                    .isPresent()
                    .isEqualTo(printed);
        }
        assertThat(artifacts.binary("kube-proxy", "amd64").flatMap(Binary::version))
                .contains(version);
    }

    @ParameterizedTest
    @ValueSource(strings = {"kubelet", "etcd", "containerd", "runc", "flanneld", "cni/bridge"})
    void withNoArgumentTheLabGivesTheDefaults(String name) {
        assertThat(LabArtifacts.of(LabArtifacts.defaultVersion("kubelet"), cache)
                        .program(name, LabArtifacts.folder().resolve(name))
                        .version())
                .contains(LabArtifacts.defaultVersion(name));
    }

    @ParameterizedTest
    @ValueSource(strings = {"pause", "coredns", "busybox"})
    void findsTheLabsImages(String role) throws Exception {
        Image image = LabArtifacts.of("1.34.3", cache).image(role, "amd64").orElseThrow();
        assertThat(image.references()).singleElement().asString().contains("/" + role + ":");
        assertThat(image.arch()).contains("amd64");
    }
}
