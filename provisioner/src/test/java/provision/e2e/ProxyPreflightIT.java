package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import provision.artifacts.Release;
import provision.artifacts.Releases;

/** What a worker's way to the API needs, before any cluster runs. */
@Tag("slow")
class ProxyPreflightIT {
    private static Lab lab;

    @BeforeAll
    static void startHosts() {
        lab = Lab.start(3);
    }

    @AfterAll
    static void removeHosts() {
        lab.close();
    }

    private static LabInventory inventory() {
        return lab.inventory().group("kube_control_plane", "node1", "node2").group("etcd", "node1");
    }

    @Test
    void aTakenPortAndAMissingImageMatterOnlyOnTheWorker(@TempDir Path artifacts) throws IOException {
        Completed.run(List.of("cp", "-rs", lab.artifacts() + "/.", artifacts.toString()))
                .output();
        Files.delete(artifacts.resolve("images/haproxy.tar"));
        for (String name : List.of("node2", "node3")) {
            lab.host(name).run("systemd-run systemd-socket-activate -l 127.0.0.1:6444 cat");
        }

        Run run = inventory()
                .set("artifacts_dir", artifacts.toString())
                .provision("preflight")
                .exited(3)
                .found("port-in-use", "node3", "127.0.0.1:6444")
                .found("artifact-missing", "node3", "haproxy image");

        assertThat(run.findings())
                .filteredOn(finding -> finding.severity().equals("error"))
                .extracting(Run.FindingEvent::host)
                .containsOnly("node3");
    }

    @Test
    void aLoadBalancersNameMustResolve() {
        lab.host("node3").run("echo 'hosts: files' >/etc/nsswitch.conf");
        inventory()
                .set("loadbalancer_apiserver", Map.of("address", "balancer.invalid"))
                .provision("preflight", "--limit", "node3")
                .exited(3)
                .found("load-balancer", "node3", "balancer.invalid");
    }

    @Test
    void theImageIsPulledThroughAMirrorAndOnlyWhereItIsNeeded(@TempDir Path folder) throws IOException {
        Release release = Releases.builtIn().holding("haproxy").orElseThrow();
        String tag = release.version() + "-alpine";
        try (UpstreamMirror upstream = new UpstreamMirror(Files.createDirectory(folder.resolve("served")))) {
            upstream.from(lab.artifacts()).image("docker.io/library/haproxy:" + tag, "haproxy", "");
            LabInventory inventory = upstream.serving(inventory(), folder.resolve("cache"));

            // The mirror has nothing else, so both fail for the other files.
            inventory.provision("fetch", "--arch=amd64", "--limit", "node1").exited(3);
            assertThat(upstream.requests()).isNotEmpty().noneMatch(request -> request.contains("haproxy"));
            Run run = inventory.provision("fetch", "--arch=amd64").exited(3);

            assertThat(upstream.requests()).contains("200 /v2/hub/library/haproxy/manifests/" + tag);
            assertThat(run.alarms()).noneMatch(finding -> finding.toString().contains("haproxy"));
        }
        assertThat(release.versionIn("docker.io/library/haproxy:" + tag)).contains(release.version());
    }
}
