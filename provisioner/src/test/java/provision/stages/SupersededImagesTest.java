package provision.stages;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import provision.plan.Resource;
import provision.testing.Recorded;

class SupersededImagesTest {
    private static final String HELD = """
            image dns:1 sha256:a provision.generation=coredns.1
            image sha256:1d sha256:a -
            image dns:2 sha256:b provision.generation=coredns.2
            image dns:3 sha256:c provision.generation=coredns.3
            image dns:mine sha256:d -
            """;

    private static List<String> changes(String present, String listing, String... preloaded) {
        Resource images = new SupersededImages(Map.of("coredns", present), Set.of(preloaded));
        return images
                .compare(Recorded.answers().present("prune-images.sh", listing).to(images.probes()))
                .stream()
                .map(change -> change.script().line())
                .toList();
    }

    @Test
    void thePresentImageAndTheOneBeforeItStay() {
        assertThat(changes("dns:3", HELD)).containsExactly("prune-images remove sha256:1d dns:1");
        assertThat(changes("dns:1", HELD))
                .hasSize(2)
                .endsWith("prune-images remove dns:2")
                .first()
                .asString()
                .contains("label dns:1", "coredns.4");
    }

    @Test
    void whatAContainerOrTheUserNeedsStays() {
        assertThat(changes("dns:3", HELD + "used dns:1")).isEmpty();
        assertThat(changes("dns:3", HELD + "used sha256:1d")).isEmpty();
        assertThat(changes("dns:3", HELD, "dns:1")).isEmpty();
        assertThat(changes("dns:3", HELD + "image mine:1 sha256:a -")).containsExactly("prune-images remove dns:1");
    }

    @Test
    void anImageThatIsNoLongerPreloadedLosesOnlyItsPin() {
        String held =
                "image dns:3 sha256:c provision.generation=coredns.3,provision.archive=2\nimage app:1 sha256:d provision.archive=1\n";

        assertThat(changes("dns:3", held, "app:1")).isEmpty();
        assertThat(changes("dns:3", held))
                .containsExactly("prune-images label app:1 provision.archive= io.cri-containerd.pinned=");
    }
}
