package provision.golden;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import provision.artifacts.ArtifactRequest;
import provision.cluster.Cluster;
import provision.components.ApiObjects;
import provision.components.Daemon;
import provision.components.Issued;
import provision.engine.ArtifactResolver;
import provision.engine.ArtifactRun;
import provision.engine.Request;
import provision.engine.Typed;
import provision.host.ServiceSpec;
import provision.kube.Layout;
import provision.plan.Blueprint;
import provision.plan.Expectation;
import provision.plan.Footprint;
import provision.plan.Installable;
import provision.plan.Listener;
import provision.plan.Machine;
import provision.plan.PodNetwork;
import provision.plan.Site;
import provision.plan.Step;
import provision.plan.Up;
import provision.plan.Work;
import provision.renewal.Renewal;
import provision.reset.Wipe;
import provision.stages.Blueprints;
import provision.testing.FakeArtifacts;
import provision.testing.Recorded;
import provision.testing.Sites;

/** A pod network that only this file knows reaches everything that a built-in one does. */
class FourthNetworkTest {
    private static final class Mesh implements PodNetwork, Daemon {
        @Override
        public String name() {
            return "meshd";
        }

        @Override
        public List<String> binaries() {
            return List.of(name(), "cni/mesh");
        }

        @Override
        public ServiceSpec spec(Site site, Machine host) {
            return new ServiceSpec(name(), "the mesh", List.of(host.binary(name())), Map.of(), List.of(), false);
        }

        @Override
        public List<String> inputs(Site site, Machine host) {
            return List.of(Layout.certificate(name()));
        }

        @Override
        public Expectation ready(Site site, Machine host) {
            return Expectation.none("the mesh");
        }

        @Override
        public List<Issued> identities(Site site, Machine host) {
            return List.of(Issued.nodeClient(site, name(), "mesh"));
        }

        @Override
        public List<Map<String, Object>> rights() {
            return List.of(ApiObjects.binding("mesh", "view", ApiObjects.subject("User", "mesh")));
        }

        @Override
        public Footprint footprint(Site site, Machine host) {
            Listener.Access access = new Listener.Access(
                    "the mesh",
                    Listener.Reach.SUBNET,
                    Listener.Client.nodes("the mesh falls apart").inRing());
            return Footprint.NONE
                    .listening(Listener.exposed(Listener.udp(name(), 51820), access))
                    .with(Footprint.Kind.MODULE, "wireguard")
                    .with(Footprint.Kind.LINK, "mesh0")
                    .with(Footprint.Kind.FOLDER, "/var/lib/mesh")
                    .with(Footprint.Kind.EVIDENCE, "/etc/mesh.conf");
        }

        @Override
        public Map<String, String> settings() {
            return Map.of("kube_network_plugin", "mesh");
        }

        @Override
        public List<Installable> parts() {
            return List.of(this);
        }

        @Override
        public Work onNode(Site site, Machine host) {
            return Work.NONE.run(service(site, host));
        }
    }

    private final Blueprint blueprint = Blueprints.with(new Mesh());

    private Site site(Sites sites) {
        Site usual = sites.with("manage_firewall: true").build();
        return new Site(
                usual.cluster(),
                usual.machines(),
                usual.targets(),
                usual.addresses(),
                usual.clusterId(),
                usual.trust(),
                usual.artifacts(),
                usual.clock(),
                blueprint);
    }

    @Test
    void upChecksOpensAndInstallsIt() {
        assertThat(GoldenTest.up(site(Sites.of(1, 2))))
                .doesNotContain("flanneld", "8472")
                .containsPattern("node2 asks port-holders .*51820")
                .containsPattern("node2 asks paths-listen .*51820")
                .containsPattern("node2 asks modules .*wireguard")
                .contains(
                        "open-firewall ufw allow from 198.51.100.0/24 to any port 51820 proto udp",
                        "'state meshd /var/lib/mesh'",
                        "install-file /opt/cni/bin/mesh",
                        "install-file /etc/kubernetes/pki/meshd.crt",
                        "install-file /etc/kubernetes/meshd.conf",
                        "| CN=mesh by CN=kubernetes",
                        "\"name\":\"mesh\"",
                        "run meshd");
    }

    @Test
    void aBundleHoldsItsBinaries() throws InterruptedException {
        Cluster cluster = Sites.of(1, 1).cluster();
        Request request = new Request(
                cluster,
                blueprint,
                List.of(),
                List.of(),
                List.of(),
                Request.Mode.APPLY,
                Set.of("node1"),
                task -> true,
                false,
                Set.of(),
                1,
                Up.PROCEDURE,
                question -> true,
                new Typed("provision bundle", null));
        assertThat(new ArtifactRun(null, new ArtifactResolver(new FakeArtifacts(), List.of()), Sites.CLOCK, event -> {})
                        .fetch(request, List.of("arm64"))
                        .wants())
                .extracting(ArtifactRequest::name)
                .contains("meshd", "cni/mesh")
                .doesNotContain("flanneld");
    }

    @Test
    void renewalRestartsItAndResetRemovesItsLink() {
        Site site = site(
                Sites.of(1, 1).facts("node1", "served kubelet\nserved meshd").after(Sites.of(1, 1)));
        Walk walk = new Walk(site, Recorded.answers().elseAbsent());
        walk.stages(new Renewal().stages(List.of()), "node"::equals, false);
        assertThat(walk.text()).contains("run meshd");

        Step.Then wipe =
                (Step.Then) Wipe.of(site, site.targeted().get(0)).steps().get(0);
        assertThat(wipe.next()
                        .apply(Recorded.answers()
                                .present("reset-manifest.sh", "service meshd")
                                .to(wipe.probes()))
                        .resources())
                .anyMatch(part -> part.probes().get(0).script().line().matches("reset-links list .*meshd mesh0.*"));
    }
}
