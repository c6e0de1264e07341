package provision.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import provision.artifacts.Progress;
import provision.engine.Event;

class DownloadLinesTest {
    private static final List<Progress> COURSE = List.of(
            new Progress("etcd", Progress.State.STARTED, 0, 0, "from mirror.test"),
            new Progress("etcd", Progress.State.RUNNING, 1 << 20, 4 << 20, ""),
            new Progress("etcd", Progress.State.DONE, 4 << 20, 4 << 20, ""));

    private final List<String> out = new ArrayList<>();

    @Test
    void aPipeGetsPlainLines() {
        Report report = new TextReport(out::add, out::add, TextReport.Changes.HIDDEN, RemoteCommands.HIDDEN);
        COURSE.forEach(progress -> report.event(new Event.Fetching(progress)));
        assertThat(out).noneMatch(line -> line.contains("\033"));
        assertThat(out.get(0)).matches("fetching +etcd +from mirror.test");
        assertThat(out.get(out.size() - 1)).matches("fetched +etcd +4.0 MiB");
    }

    @Test
    void jsonGetsObjects() {
        new JsonReport(out::add, false, RemoteCommands.HIDDEN).event(new Event.Fetching(COURSE.get(2)));
        assertThat(out)
                .containsExactly(
                        "{\"event\":\"download\",\"subject\":\"etcd\",\"state\":\"done\",\"bytes\":4194304,\"total\":4194304,\"note\":\"\"}");
    }
}
