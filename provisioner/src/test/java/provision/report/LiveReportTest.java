package provision.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import provision.artifacts.Progress;
import provision.diagnostic.Finding;
import provision.engine.Event;
import provision.engine.Request;
import provision.engine.Result;
import provision.engine.Task;

class LiveReportTest {
    private static final List<String> STAGES =
            List.of("prepare", "binaries", "certs", "etcd", "control-plane", "runtime", "node", "network");

    private final Emulator terminal = new Emulator(80, 24);
    private final Screen screen = new Screen(terminal::write, terminal::write, terminal);
    private Instant now = Instant.EPOCH;
    private Report report = open(TextReport.Changes.HIDDEN);

    @Test
    void threeHostsHaveARowEachAndTimeMovesWithoutEvents() {
        plan(names("node", 3), STAGES);
        names("node", 3).forEach(host -> finish("prepare", host, Result.OK));
        finish("binaries", "node1", Result.CHANGED);
        report.event(new Event.Started("etcd", "node1"));
        report.event(new Event.Waiting("etcd", "node1", "etcd to answer: refused", Duration.ZERO));
        send("node2", 10);
        now = now.plusSeconds(12);
        assertThat(frame()).isEqualTo("""
                ok           preflight      3 hosts

                       prepare binaries certs   etcd    control-plane runtime node    network
                node1  ok      changed  .       > 12s   .             .       .       .
                node2  ok      > 25%    .                             .       .       .
                node3  ok      .        .                             .       .       .
                (cluster) verify .

                0:12  4 of 21 tasks passed, 2 running
                [###---------] 10.0 of 40.0 MiB to node2: install kubelet
                etcd on node1 waits 12s for etcd to answer: refused
                """);
    }

    @Test
    void aHundredHostsAreFolded() {
        plan(names("node", 100), STAGES);
        names("node", 100).forEach(host -> finish("prepare", host, host.equals("node77") ? Result.FAILED : Result.OK));
        names("node", 50).forEach(host -> send(host, 20));
        assertThat(frame())
                .containsPattern("prepare binaries certs +etcd +control +runtime node +network")
                .containsPattern("node2 \\+48 more +ok +> 50% ")
                .containsPattern("node51 \\+48( more)? +ok +\\. ")
                .containsPattern("node77 +FAILED")
                .containsPattern("passed +99/100 +0/100 +0/100 +0/1 ")
                .contains("1000.0 of 2000.0 MiB to node1 +49 more");
    }

    @Test
    void whenFoldingIsNotEnoughFailedHostsAreShownFirst() {
        plan(names("node", 100), STAGES);
        Random random = new Random(1);
        for (String host : names("node", 99)) {
            List.of("prepare", "binaries", "certs", "runtime", "node")
                    .forEach(stage -> finish(stage, host, random.nextBoolean() ? Result.OK : Result.CHANGED));
        }
        send("node99", 4);
        finish("prepare", "node100", Result.FAILED);
        assertThat(frame())
                .containsPattern("node99 .* > 10%")
                .containsPattern("node100 +FAILED\\b.*\nand \\d+ other hosts\n");
    }

    @Test
    void theEndHasTheGridTheFindingsAndAShortRecap() {
        plan(names("node", 100), List.of("prepare"));
        for (String host : names("node", 100)) {
            boolean fails = host.matches("node[78]");
            if (fails) {
                report.event(new Event.Found(
                        "prepare",
                        Finding.error("disk", "it is full").fix("free it").on(host)));
            }
            finish("prepare", host, fails ? Result.FAILED : Result.CHANGED);
        }
        report.event(
                new Event.Found("verify", Finding.warning("slow", "it is slow").fix("wait")));
        report.event(new Event.Finished("verify", null, Result.SKIPPED, Duration.ZERO, "no pods"));
        screen.redraw();
        end(1);
        assertThat(frame()).isEqualTo("""
                ok           preflight      100 hosts
                node7: error[disk]: it is full
                warning[slow]: it is slow

                               prepare
                node1 +97 more changed
                node7 +1 more  FAILED
                passed         98/100
                (cluster) verify skipped

                skipped verify: no pods

                warning[slow]: it is slow
                  fix:   wait

                error[disk]: it is full
                  hosts: node7, node8
                  fix:   free it

                node7 +1 more   failed=1
                (cluster)       skipped=1
                node1 +97 more  changed=1

                Failed (0 errors, 0 warnings, 1.0s).
                Next: provision retry
                """);
    }

    @ParameterizedTest
    @CsvSource({"80,24", "200,60", "60,15", "40,10", "20,24", "12,5", "2,2", "1,1"})
    void everyFrameFitsWhateverTheNames(int columns, int rows) {
        terminal.resize(columns, rows);
        screen.resized();
        List<String> hosts = names("節點節點節點節點節點\033[2J\t\n-of-a-very-long-name-", 40);
        List<String> stages = names("install-the-monitoring-agent-", 25);
        plan(hosts, stages);
        Random random = new Random(2);
        for (String stage : stages) {
            for (String host : hosts) {
                finish(stage, host, Result.values()[random.nextInt(Result.values().length)]);
            }
            report.event(new Event.Started(stage, hosts.get(0)));
            report.event(new Event.Waiting(stage, hosts.get(0), "\033]0;title\007\r\n".repeat(20), Duration.ZERO));
            now = now.plusSeconds(20);
            assertThat(frame().lines().count()).isLessThanOrEqualTo(rows);
        }
        end(130);
        assertThat(frame()).doesNotContain("waits").contains("Interrupted");
    }

    @Test
    void ofManyStagesThoseAtWorkAreShownAndAllAtTheEnd() {
        plan(List.of("a.example.org", "b.example.org"), names("step-", 30));
        report.event(new Event.Started("step-20", "b.example.org"));
        assertThat(frame()).contains("step-20", "3/4", "\nb ").doesNotContain("step-2 ", "example");
        end(130);
        assertThat(frame()).contains("step-2 ", "step-30", "stopped");
    }

    @Test
    void aTaskThatFailsLaterShowsItsLastResultAndWhy() {
        plan(List.of("node1"), List.of("etcd", "node"));
        finish("etcd", "node1", Result.CHANGED);
        report.event(new Event.Finished("etcd", "node1", Result.FAILED, Duration.ZERO, "etcd did not stay up"));
        report.event(new Event.Finished("node", "node1", Result.BLOCKED, Duration.ZERO, "etcd failed on node1"));
        end(1);
        assertThat(frame())
                .contains("node1  FAILED  blocked", "FAILED etcd on node1: etcd did not stay up")
                .doesNotContain("changed", "etcd failed on node1");
    }

    @Test
    void preflightNamesTheHostsItWaitsForAndItsFindingsPrecedeAQuestion() {
        names("node", 3).forEach(host -> report.event(new Event.Started("preflight", host)));
        report.event(new Event.Command("node1", "facts", true));
        assertThat(frame()).isEqualTo("0:00  preflight on 3 hosts; not reached yet: node2 +1 more\n");
        report.event(new Event.Found(
                "preflight",
                Finding.warning("swap", "swap is on").fix("swapoff").on("other")));
        report.flush();
        assertThat(frame()).isEqualTo("warning[swap]: swap is on\n  hosts: other\n  fix:   swapoff\n");
        plan(names("node", 3), STAGES);
        assertThat(frame()).contains("0 of 21 tasks");
        end(0);
        assertThat(frame()).containsOnlyOnce("swap is on");
    }

    @Test
    void aLongWaitGoesOnInASpareRow() {
        plan(List.of("a.example.org"), List.of("node"));
        report.event(new Event.Waiting(
                "node",
                "a.example.org",
                "the node to be Ready: NodeStatusUnknown: Kubelet stopped posting node status.",
                Duration.ofSeconds(42)));
        assertThat(frame())
                .endsWith(
                        "node on a waits 42s for the node to be Ready: NodeStatusUnknown: Kubelet\n  stopped posting node status.\n");
        finish("node", "a.example.org", Result.OK);
        assertThat(frame()).doesNotContain("waits");
    }

    @Test
    void aDryRunKeepsItsDiffs() {
        report = open(TextReport.Changes.PER_TASK);
        plan(List.of("node1"), List.of("etcd"));
        report.event(new Event.Changed("etcd", "node1", "write unit", "+new"));
        finish("etcd", "node1", Result.WOULD_CHANGE);
        end(0);
        assertThat(frame()).containsSubsequence("    write unit\n      +new\n", "node1  differs", "Dry run done");
    }

    @Test
    void aDownloadsBarGivesWayToALine() {
        report.event(new Event.Fetching(new Progress("etcd", Progress.State.RUNNING, 1 << 20, 4 << 20, "")));
        assertThat(frame()).contains("[###---------] etcd", "1.0 of 4.0 MiB");
        report.event(new Event.Fetching(new Progress("etcd", Progress.State.DONE, 4 << 20, 4 << 20, "")));
        assertThat(frame()).startsWith("fetched").doesNotContain("#");
    }

    private Report open(TextReport.Changes changes) {
        screen.open();
        Clock clock = new Clock() {
            @Override
            public Instant instant() {
                return now;
            }

            @Override
            public ZoneId getZone() {
                return ZoneOffset.UTC;
            }

            @Override
            public Clock withZone(ZoneId zone) {
                return this;
            }
        };
        return new TextReport(screen::out, screen::err, changes, RemoteCommands.HIDDEN).live(screen, clock);
    }

    private void plan(List<String> hosts, List<String> stages) {
        hosts.forEach(host -> finish("preflight", host, Result.OK));
        List<Task> tasks = new ArrayList<>();
        for (String stage : stages) {
            (stage.matches("etcd|control-plane") ? hosts.subList(0, 1) : hosts)
                    .forEach(host -> tasks.add(new Task(stage, host)));
        }
        tasks.add(new Task("verify", null));
        report.event(new Event.Planned(tasks));
    }

    private void send(String host, long mebibytes) {
        report.event(new Event.Started("binaries", host));
        report.event(new Event.Sending(
                "binaries", host, "install kubelet", mebibytes << 20, 40 << 20, Duration.ZERO, false));
    }

    private void finish(String stage, @Nullable String host, Result result) {
        report.event(new Event.Finished(stage, host, result, Duration.ofSeconds(1), ""));
    }

    private void end(int exitCode) {
        report.end(new Summary(Request.Mode.APPLY, exitCode, 0, 0, 0, Duration.ofSeconds(1), "provision retry", null));
    }

    private String frame() {
        screen.redraw();
        return terminal.text();
    }

    private static List<String> names(String prefix, int count) {
        return IntStream.rangeClosed(1, count).mapToObj(n -> prefix + n).toList();
    }
}
