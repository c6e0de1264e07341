package provision.artifacts;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BranchesTest {
    private final Releases releases = Releases.builtIn();

    @ParameterizedTest
    @CsvSource({
        "kubelet, 1.34.3, 1.35.7 1.36.3",
        "kubelet, 1.32.3, 1.33.13 1.34.10 1.35.7 1.36.3",
        "kubelet, 1.36.1, 1.36.3",
        "kubelet, 1.37.2, ''",
        "etcd, 3.4.30, 3.5.33 3.6.14",
        "etcd, 3.5.16, 3.5.33 3.6.14",
        "etcd, 3.5.31, 3.5.33 3.6.14",
        "etcd, 3.5.32, 3.6.14",
        "containerd, 1.6.39, 1.7.34 2.3.4",
        "containerd, 1.7.24, 2.3.4",
        "containerd, 2.0.11, 2.1.9 2.2.7 2.3.4",
        "runc, 1.1.5, 1.4.3",
        "cni/flannel, 1.7.1-flannel1, 1.9.1-flannel3",
        "cni/flannel, 1.9.1-flannel1, 1.9.1-flannel3",
        "pause, 3.10, 3.10.2"
    })
    void theWayToTheDefaultTakesUpstreamsSteps(String binary, String from, String steps) {
        Release release = releases.holding(binary).orElseThrow();
        assertThat(Stream.iterate(from, at -> releases.next(release, at))
                        .limit(10)
                        .distinct()
                        .skip(1)
                        .collect(Collectors.joining(" ")))
                .isEqualTo(steps);
    }

    @ParameterizedTest
    @CsvSource({
        "flanneld, 0.28.4, docker.io/flannel/flannel:v0.28.4",
        "flanneld, 0.28.6, ghcr.io/flannel-io/flannel:v0.28.6",
        "flanneld, 0.28.10, ghcr.io/flannel-io/flannel:v0.28.10",
        "cni/flannel, 1.7.1-flannel1, docker.io/flannel/flannel-cni-plugin:v1.7.1-flannel1",
        "cni/flannel, 1.9.1-flannel3, ghcr.io/flannel-io/flannel-cni-plugin:v1.9.1-flannel3"
    })
    void flannelComesFromTheRegistryThatHasItsVersion(String binary, String version, String image) {
        assertThat(releases.holding(binary).orElseThrow().reference(new ArtifactRequest(binary, "amd64", version)))
                .isEqualTo(image);
    }
}
