package provision.artifacts;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import org.junit.jupiter.api.Test;
import provision.kube.Version;

/** What a user gets by default is what the end-to-end tests run. */
class LabVersionsTest {
    /** lab/versions gives the reason for each. */
    private static final Set<String> STAND_INS =
            Set.of("flannel-cni-plugin", "haproxy", "pause", "kube-router", "calico", "cri-tools");

    private final Releases releases = Releases.builtIn();

    @Test
    void theLabRunsTheDefaults() throws IOException {
        Properties lab = new Properties();
        lab.load(new StringReader(Files.readString(Path.of("../lab/versions"))));
        assertThat(lab.stringPropertyNames())
                .containsExactlyInAnyOrderElementsOf(releases.all().stream()
                        .map(Release::name)
                        .filter(name -> !name.equals("calico"))
                        .toList());
        assertThat(releases.all())
                .filteredOn(release -> !release.version().equals(lab.getProperty(release.name())))
                .extracting(Release::name)
                .containsExactlyInAnyOrderElementsOf(STAND_INS);
    }

    @Test
    void everyFileOfTheDefaultsAndOfTheStepsToThemIsPinned() {
        for (Release release : releases.all().stream()
                .filter(each -> !each.urls().isEmpty() && !each.name().equals("helm"))
                .toList()) {
            String oldest = release.oldest().isEmpty() ? "0.0.0" : release.oldest() + ".0";
            for (String at = oldest; !at.equals(release.version()); ) {
                at = releases.next(release, at);
                for (String name : release.holds().keySet()) {
                    for (String arch : List.of("amd64", "arm64")) {
                        ArtifactRequest want = new ArtifactRequest(name, arch, at);
                        assertThat(release.urls())
                                .as("%s", want)
                                .anyMatch(url -> releases.pins().containsKey(Release.fill(url, want)));
                    }
                }
            }
        }
    }

    @Test
    void noDefaultHasAKnownFlaw() {
        assertThat(releases.all())
                .noneMatch(release -> release.branches()
                        .flawed(Version.find(release.version()).orElseThrow()));
    }
}
