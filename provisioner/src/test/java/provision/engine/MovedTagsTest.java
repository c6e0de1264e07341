package provision.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import provision.artifacts.ArtifactRequest;
import provision.artifacts.Artifacts;
import provision.artifacts.Holdings;
import provision.artifacts.Receipt;
import provision.artifacts.Releases;
import provision.diagnostic.Finding;
import provision.plan.TextFile;
import provision.testing.FakeArtifacts;
import provision.testing.Sites;

class MovedTagsTest {
    private static final String IMAGE = "docker.io/library/busybox:1.37.0";
    private static final String FILE = TextFile.sha256("busybox");
    private static final String INDEX = "1".repeat(64);
    private static final String OTHER = "2".repeat(64);

    private final Sites sites = Sites.of(1, 1);

    /** This machine has busybox 1.37.0 for amd64, as FILE out of INDEX. */
    private List<Finding> against(String arch, Receipt recorded) {
        Artifacts got = new FakeArtifacts() {
            @Override
            public Optional<String> release(String name, String architecture) {
                return Optional.of("1.37.0");
            }

            @Override
            public String imageDigest(String name, String architecture) {
                return INDEX;
            }
        };
        Holdings host = new Holdings(List.of(recorded), Map.of(), Map.of(), List.of(), Map.of());
        return new MovedTags(sites.cluster(), Releases.builtIn(), Map.of(arch, List.of(host)))
                .among(List.of(new ArtifactRequest("busybox", "amd64", "1.37.0")), got);
    }

    @Test
    void anotherImageUnderTheSameTagIsRefusedUntilTheInventoryChoosesOne() {
        Receipt first = new Receipt("busybox", "1.37.0", OTHER, OTHER);
        assertThat(against("amd64", first)).singleElement().satisfies(finding -> {
            assertThat(finding.blocks()).isTrue();
            assertThat(finding.fix()).contains(IMAGE + "\": \"sha256:" + OTHER, IMAGE + "\": \"sha256:" + INDEX);
        });
        sites.with("download_checksums: {\"" + IMAGE + "\": \"sha256:" + INDEX + "\"}");
        assertThat(against("amd64", first)).isEmpty();
    }

    @Test
    void aReceiptWithoutADigestStillHoldsTheFile() {
        Receipt first = Receipt.parse(Stream.of("busybox 1.37.0 " + OTHER)).get(0);
        assertThat(against("amd64", first)).extracting(Finding::id).containsExactly("image-moved");
        assertThat(first.line()).isEqualTo("busybox 1.37.0 " + OTHER + "\n");
    }

    @Test
    void theSameFileOrAnotherVersionIsNoMove() {
        assertThat(against("amd64", new Receipt("busybox", "1.37.0", FILE, OTHER)))
                .isEmpty();
        assertThat(against("amd64", new Receipt("busybox", "1.36.1", OTHER, OTHER)))
                .isEmpty();
    }

    @Test
    void aNewArchitectureIsHeldToTheIndex() {
        assertThat(against("arm64", new Receipt("busybox", "1.37.0", OTHER, INDEX)))
                .isEmpty();
        assertThat(against("arm64", new Receipt("busybox", "1.37.0", OTHER, OTHER)))
                .hasSize(1);
    }
}
