package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Add-ons whose manifests, charts and images are downloaded, from a mirror with upstream's layout. */
@Tag("slow")
class DownloadedAddOnsIT {
    @TempDir
    Path folder;

    @Test
    void aClusterKeepsItsVersionUntilItIsUpgraded() throws IOException {
        try (Lab lab = Lab.start(1);
                UpstreamMirror upstream = new UpstreamMirror(Files.createDirectory(folder.resolve("served")))) {
            upstream.from(Lab.artifactsWith("helm,local-path-provisioner,gateway-api,traefik"))
                    .publish(UpstreamMirror.defaults());
            upstream.publishAddOns("0.0.36");
            LabInventory inventory = upstream.serving(lab.inventory(), folder.resolve("cache"))
                    .set("download_checksums", upstream.checksums())
                    .set("traefik_enabled", true)
                    .set("local_path_provisioner_enabled", true)
                    .set("local_path_provisioner_version", "0.0.36");
            assertThat(inventory.provision("up").succeeded().alarms()).isEmpty();

            inventory.unset("local_path_provisioner_version");
            assertThat(inventory.provision("up").succeeded().stagesThatWere("changed"))
                    .isEmpty();
            assertThat(image(inventory)).endsWith(":v0.0.36");

            inventory.provision("upgrade", "--yes").succeeded();
            assertThat(image(inventory))
                    .endsWith(":v" + UpstreamMirror.defaults().get("local-path-provisioner"));
            assertThat(inventory.provision("up").succeeded().stagesThatWere("changed"))
                    .isEmpty();

            int requests = upstream.requests().size();
            inventory.environment("XDG_CACHE_HOME", folder.resolve("empty").toString());
            assertThat(inventory.provision("status").succeeded().alarms()).isEmpty();
            inventory.kubectl().run("set", "image", "daemonset/traefik", "--namespace=traefik", "traefik=Not/An/Image");
            inventory.provision("status").exited(1).found("workload-not-ready", null, "pods");
            assertThat(upstream.requests()).hasSize(requests);
        }
    }

    private static String image(LabInventory inventory) {
        return inventory
                .kubectl()
                .run("get", "deployments", "--namespace=local-path-storage", "-o", "jsonpath={..image}");
    }
}
