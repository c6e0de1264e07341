package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import provision.testing.LabArtifacts;

/** The last release builds a cluster of its defaults from downloads, and this one takes it to today's. */
@Tag("slow")
class ReleasedClusterIT {
    private static final String[] HOSTS = {"node1", "node2", "node3"};

    /** That release's defaults. Its flannel plugin and its images are the lab's usual ones, under its tags. */
    private static final Map<String, String> RELEASED = Map.of(
            "kubernetes", "1.34.3",
            "etcd", "3.5.16",
            "containerd", "1.7.24",
            "runc", "1.3.6",
            "flannel", "0.28.4",
            "flannel-cni-plugin", "1.7.1-flannel1",
            "pause", "3.10.1",
            "coredns", "1.12.1",
            "haproxy", "3.2.6");

    /** The module registry does not serve the pinned patch of 1.35, so the inventory names this one for that step. */
    private static final String BETWEEN = "1.35.4";

    @TempDir
    Path folder;

    @Test
    void itKeepsItsVersionsUntilItIsUpgradedAndThenLosesNoWrite() throws IOException {
        try (UpstreamMirror upstream = new UpstreamMirror(Files.createDirectory(folder.resolve("served")))) {
            publish(upstream, RELEASED, "1.34.3", "etcd=3.5.16", "containerd=1.7.24", "runc=1.3.6", "flannel=0.28.4");
            publish(upstream, Map.of("kubernetes", BETWEEN, "etcd", "3.5.33"), BETWEEN, "etcd=3.5.33");
            publish(upstream, Map.of());
            List<String> released = PreviousRelease.launcher(folder);
            try (Lab lab = Lab.start(3)) {
                LabInventory inventory = upstream.serving(lab.inventory(), folder.resolve("cache"))
                        .group("kube_control_plane", HOSTS)
                        .set("download_checksums", upstream.checksums())
                        .set(
                                "preload_images",
                                List.of(lab.artifacts()
                                        .resolve("images/busybox.tar")
                                        .toString()));
                inventory.program(released).provision("up").succeeded();
                inventory.program(LabInventory.CHECKOUT);

                upKeepsItsVersions(inventory);
                upgradeTakesItToTheDefaults(lab, inventory);
            }
        }
    }

    private static void upKeepsItsVersions(LabInventory inventory) {
        assertThat(inventory.provision("up", "-v").succeeded().fields("change", "description"))
                .isNotEmpty()
                .noneMatch(change -> change.startsWith("replace /"));
        Run status = inventory
                .provision("status")
                .succeeded()
                .found("version-end-of-life", "node1", "2026-10-27")
                .found("version-unsafe", "node1", "CVE-2026-53488")
                .found("version-unsafe", "node1", "fixed in 3.5.26");
        assertThat(status.alarms()).allMatch(alarm -> alarm.fix().startsWith("run `provision upgrade`"));

        inventory
                .provision("upgrade", "--yes", "-e", "kube_version=1.36", "-e", "etcd_version=3.6")
                .exited(3)
                .found("upgrade-skew", null, "kube-apiserver is 1.34.3")
                .found("upgrade-etcd-patch", null, "etcd is 3.5.16");
    }

    private static void upgradeTakesItToTheDefaults(Lab lab, LabInventory inventory) {
        Kubectl kubectl = inventory.kubectl();
        kubectl.serve("web", "node1");
        try (Writer writer = Writer.start(kubectl, lab.hosts())) {
            try (Running run = inventory.start("upgrade", "--yes", "-e", "kube_version=" + BETWEEN)) {
                run.await("node2", "replace /usr/local/bin/etcd").kill();
            }
            // Nothing but the hosts now says where that run was going.
            assertThat(upgrade(inventory))
                    .contains("1.34.3 to " + BETWEEN, "1.7.24 to 2.3", "`provision upgrade` again goes to etcd 3.6");
            assertThat(upgrade(inventory)).contains("3.5.33 to 3.6").doesNotContain("Next step");
            writer.assertNothingLostAndNoOutage();
        }
        for (LabHost host : lab.hosts()) {
            for (String binary : List.of("kube-apiserver", "kubelet", "etcd", "containerd", "runc", "flanneld")) {
                assertThat(host.run(binary + " --version 2>&1")).contains(LabArtifacts.defaultVersion(binary));
            }
        }
        kubectl.serve("client", "node3");
        kubectl.awaitPage("client", "web");
        assertThat(inventory.provision("status").succeeded().alarms()).isEmpty();
        assertThat(inventory.provision("upgrade").succeeded().stagesThatWere("changed"))
                .isEmpty();
        assertThat(inventory.provision("up").succeeded().stagesThatWere("changed"))
                .isEmpty();
    }

    /** Returns its plan. */
    private static String upgrade(LabInventory inventory) {
        return inventory
                .provision("upgrade", "--yes")
                .succeeded()
                .findings("upgrade-plan")
                .get(0)
                .evidence();
    }

    private static void publish(UpstreamMirror upstream, Map<String, String> versions, String... built)
            throws IOException {
        Map<String, String> all = new HashMap<>(UpstreamMirror.defaults());
        all.putAll(versions);
        upstream.from(LabArtifacts.folder(built)).publish(all);
    }
}
