package provision.stages;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import provision.cluster.Node;
import provision.components.Daemons;
import provision.plan.Machine;
import provision.plan.Site;
import provision.plan.Step;
import provision.testing.Sites;

class OldKernelTest {
    private static final String OLD = "kernel 3.13.0-170-generic\ninit upstart";

    @Test
    void aControlPlaneOutsideKubeNodeRunsWithoutNodeServices() {
        Site site = Sites.of(1, 2).dedicated().facts("node1", OLD).build();
        Machine host = site.machines().get("node1");

        assertThat(Daemons.binaries(site, host))
                .contains("etcd", "kube-apiserver")
                .doesNotContain("kubelet", "containerd");
        assertThat(List.of(new RuntimeStage(), new NodeStage(), new NetworkStage()))
                .allSatisfy(stage -> assertThat(stage.describe(site, host).steps())
                        .singleElement()
                        .isInstanceOf(Step.Skip.class));
        assertThat(site.cluster().nodes())
                .filteredOn(Node::runsPods)
                .extracting(Node::name)
                .containsExactly("node2");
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
