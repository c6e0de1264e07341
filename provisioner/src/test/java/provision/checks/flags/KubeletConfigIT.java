package provision.checks.flags;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import provision.artifacts.Artifacts;
import provision.plan.Site;
import provision.testing.LabArtifacts;
import provision.testing.Sites;

/** Holds the question, and the reading of its answer, to real kubelets. */
@ParameterizedClass
@MethodSource("versions")
class KubeletConfigIT {
    @TempDir
    static Path cache;

    private final Artifacts artifacts;

    KubeletConfigIT(String version) {
        artifacts = LabArtifacts.of(version, cache);
    }

    static List<String> versions() {
        return List.of(LabArtifacts.defaultVersion("kubelet"), "1.33.4");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        {maxPods: 200, featureGates: {AllAlpha: false}} | |
        {logging: {format: json}}                       | |
        {kubeReserved: {memory: 1.5Gi, cpu: "1"}}       | |
        {evictionHard: {memory.available: 7.5%}}        | |
        {clusterDNS: [10.96.0.10]}                      | |
        {maxPod: 200, memorySwap: {behaviour: x}}       | does not know keys | maxPod, memorySwap.behaviour
        {imageGCHighThresholdPercent: 200}              | refuses            | between 0 and 100
        {cpuManagerPolicy: statc}                       | does not take      | statc
        {evictionHard: {nodefs.avail: 5%}}              | has a signal       | nodefs.avail
        {kubeReserved: {memory: 1GB}}                   | has a resource     | 1GB
        {kubeReserved: {cpu: 1}}                        | refuses            | kubeReserved of type string
        {containerLogMaxSize: 10m}                      | less than a byte   | 10m
        {maxPods: many}                                 | refuses            | maxPods
        {featureGates: {DynamicKubeletConfig: true}}    | refuses            | DynamicKubeletConfig
        """)
    void theKubeletJudgesItsConfiguration(String config, String message, String evidence) {
        Site site = Sites.of(1, 1)
                .with("kubelet_config: " + config)
                .artifacts(artifacts)
                .build();
        assertThat(new KubeletConfig().judgeTogether(site, Map.of()))
                .hasSize(message == null ? 0 : 1)
                .allSatisfy(finding -> {
                    assertThat(finding.blocks()).isTrue();
                    assertThat(finding.message()).contains(message);
                    assertThat(finding.evidence()).contains(evidence);
                    assertThat(finding.from()).isNotNull();
                });
    }
}
