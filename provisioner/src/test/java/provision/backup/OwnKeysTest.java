package provision.backup;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import provision.diagnostic.Secret;

class OwnKeysTest {
    private static final String OLD = "- {name: old, secret: MDEyMzQ1Njc4OWFiY2RlZg==}\n";
    private static final String NEW = "- {name: new, secret: ZmVkY2JhOTg3NjU0MzIxMA==}\n";

    private static Optional<String> fullest(String... copies) {
        return OwnKeys.fullest(Stream.of(copies).map(Secret::new).toList()).map(Secret::reveal);
    }

    @Test
    void theCopyThatHasEveryHostsKeysIsBackedUp() {
        assertThat(fullest(OLD, NEW + OLD, OLD)).contains(NEW + OLD);
        assertThat(fullest(OLD, "# " + NEW + OLD)).contains(OLD);
        assertThat(fullest(OLD, NEW)).isEmpty();
    }
}
