package provision.stages;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import provision.artifacts.Binary;
import provision.cluster.Node;
import provision.plan.Machine;
import provision.plan.Resource;
import provision.plan.Site;
import provision.plan.Step;
import provision.plan.Work;
import provision.testing.FakeArtifacts;
import provision.testing.Sites;

class OldKernelTest {
    private static final String OLD = "kernel 3.13.0-170-generic\ninit upstart";

    @Test
    void aControlPlaneOutsideKubeNodeRunsWithoutNodeServices() {
        Site site = Sites.of(1, 2).dedicated().facts("node1", OLD).build();
        Machine host = site.machines().get("node1");

        assertThat(site.binaries(host)).contains("etcd", "kube-apiserver").doesNotContain("kubelet", "containerd");
        assertThat(List.of(RuntimeStage.STAGE, NodeStage.STAGE, NetworkStage.STAGE))
                .allSatisfy(stage -> assertThat(stage.describe(site, host).steps())
                        .singleElement()
                        .isInstanceOf(Step.Skip.class));
        assertThat(site.cluster().nodes())
                .filteredOn(Node::runsPods)
                .extracting(Node::name)
                .containsExactly("node2");
    }

    @Test
    void aKernelThatSuitsOnlyOlderKubeletsIsJudgedOnceTheVersionIsKnown() {
        FakeArtifacts notYetDownloaded = new FakeArtifacts() {
            @Override
            public Optional<Binary> binary(String name, String arch) {
                return Optional.empty();
            }
        };
        Site site = Sites.of(1, 2)
                .dedicated()
                .facts("node1", "kernel 4.4.0")
                .artifacts(notYetDownloaded)
                .build();

        assertThat(site.cluster().nodes()).allMatch(Node::runsPods);
        assertThat(site.using(new FakeArtifacts())
                        .machines()
                        .get("node1")
                        .node()
                        .runsPods())
                .isFalse();
    }

    @Test
    void itStillGetsTheClustersAuthority() {
        Site site = Sites.of(1, 2).dedicated().facts("node1", OLD).build();
        Work work = CertsStage.STAGE.describe(site, site.machines().get("node1"));

        assertThat(work.steps().stream()
                        .filter(Step.Converge.class::isInstance)
                        .flatMap(step -> ((Step.Converge) step).resources().stream())
                        .map(Resource::name))
                .contains("/etc/kubernetes/pki/ca.crt")
                .doesNotContain("/etc/kubernetes/pki/kubelet.crt");
    }

    @Test
    void aHostInKubeNodeOrWithAKubeletThatHasServedStaysANode() {
        assertThat(List.of(
                        Sites.of(1, 2).facts("node1", OLD),
                        Sites.of(1, 2).dedicated().facts("node1", OLD + "\nserved kubelet"),
                        Sites.of(1, 2).dedicated()))
                .allSatisfy(sites -> assertThat(sites.build().cluster().nodes()).allMatch(Node::runsPods));
    }
}
