package provision.components;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import provision.cluster.Component;
import provision.plan.Machine;
import provision.plan.Site;
import provision.plan.TextFile;
import provision.testing.Recorded;
import provision.testing.Sites;

class DaemonsTest {
    private static List<String> apiserver(String flags) {
        Site site = Sites.of(1, 1).with("kube_apiserver_extra_args: " + flags).build();
        return Daemons.spec(site, site.machines().get("node1"), Component.APISERVER)
                .command();
    }

    @Test
    void aUsersFlagReplacesOurs() {
        assertThat(apiserver("{profiling: true}")).contains("--profiling=true").doesNotContain("--profiling=false");
    }

    @Test
    void admissionPluginsAddToNodeRestrictionUnlessItIsTurnedOff() {
        assertThat(apiserver("{enable-admission-plugins: AlwaysPullImages}"))
                .contains("--enable-admission-plugins=NodeRestriction,AlwaysPullImages");
        assertThat(apiserver(
                        "{enable-admission-plugins: AlwaysPullImages, disable-admission-plugins: NodeRestriction}"))
                .contains("--enable-admission-plugins=AlwaysPullImages");
    }

    @Test
    void podsNeverGetALoopbackResolver() {
        Site site = Sites.of(1, 3)
                .facts("node2", "resolver 127.0.0.53\nupstream 198.51.100.2")
                .facts("node3", "resolver 127.0.0.1\nresolver 198.51.100.2")
                .build();

        assertThat(site.targeted())
                .extracting(host -> Kubelet.configuration(site, host).get("resolvConf"))
                .containsExactly("/etc/resolv.conf", "/run/systemd/resolve/resolv.conf", "/etc/kubernetes/resolv.conf");
        assertThat(((TextFile) Kubelet.files(site, site.machines().get("node3")).get(0))
                        .content()
                        .reveal())
                .isEqualTo("nameserver 198.51.100.2\n");
    }

    @Test
    void aDiffShowsNoProxyPassword() {
        Site site = Sites.of(1, 1)
                .with("http_proxy: http://me:hunter2@proxy.test:3128")
                .build();
        Machine host = site.machines().get("node1");
        TextFile unit = TextFile.definition(host.init(), Containerd.spec(site, host));

        assertThat(unit.mode()).isEqualTo("600");
        assertThat(unit.compare(Recorded.answers().elseAbsent().to(unit.probes()))
                        .get(0)
                        .diff())
                .contains("proxy.test")
                .doesNotContain("hunter2");
    }
}
