package provision.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import provision.engine.Event;

class CommandFilterTest {
    private static final List<Event> COURSE = List.of(
            new Event.Command("node1", "state etcd", true),
            new Event.Command("node1", "health", true),
            new Event.Command("node1", "state etcd", true),
            new Event.Command("node2", "state etcd", true),
            new Event.Sending("binaries", "node1", "install etcd", 1 << 20, 2 << 20, Duration.ZERO, false),
            new Event.Sending("binaries", "node1", "install etcd", 2 << 20, 2 << 20, Duration.ofSeconds(1), true),
            new Event.Command("node1", "restart etcd\033[2J", false),
            new Event.Command("node1", "state etcd", true));

    private final List<String> out = new ArrayList<>();

    @Test
    void aProbeIsShownOnceUntilItsHostChanges() {
        COURSE.forEach(text(RemoteCommands.ALL)::event);
        assertThat(out)
                .containsExactly(
                        "node1 $ state etcd",
                        "node1 $ health",
                        "node2 $ state etcd",
                        "sent         binaries       node1  1.0s  2.0 MiB  install etcd",
                        "node1 $ restart etcd<U+001B>[2J",
                        "node1 $ state etcd");
    }

    @Test
    void theLogGetsNoProbes() {
        COURSE.forEach(text(RemoteCommands.WITHOUT_PROBES)::event);
        assertThat(out).hasSize(2).noneMatch(line -> line.contains("state"));
    }

    @Test
    void withoutVerboseThereAreNone() {
        COURSE.forEach(text(RemoteCommands.HIDDEN)::event);
        COURSE.forEach(new JsonReport(out::add, true, RemoteCommands.HIDDEN)::event);
        assertThat(out).isEmpty();
    }

    @Test
    void jsonGetsTheSameAsEvents() {
        COURSE.forEach(new JsonReport(out::add, true, RemoteCommands.ALL)::event);
        assertThat(out).hasSize(6);
        assertThat(out.get(0))
                .isEqualTo("{\"event\":\"command\",\"host\":\"node1\",\"line\":\"state etcd\",\"probe\":true}");
        assertThat(out.get(3)).startsWith("{\"event\":\"upload\"");
    }

    private Report text(RemoteCommands commands) {
        return new TextReport(out::add, out::add, TextReport.Changes.HIDDEN, commands);
    }
}
