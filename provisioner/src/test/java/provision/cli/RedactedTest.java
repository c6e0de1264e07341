package provision.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import provision.diagnostic.Redaction;
import provision.engine.Event;

class RedactedTest {
    @Test
    void commandsAndUploadsLoseTheirSecrets() {
        Redaction secrets = new Redaction();
        secrets.add("correct-horse");
        assertThat(Redacted.event(new Event.Command("node1", "login correct-horse", false), secrets))
                .isEqualTo(new Event.Command("node1", "login ********", false));
        assertThat(Redacted.event(upload("write correct-horse"), secrets)).isEqualTo(upload("write ********"));
    }

    private static Event upload(String description) {
        return new Event.Sending("files", "node1", description, 1, 2, Duration.ZERO, true);
    }
}
