package provision.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;
import provision.engine.Event;
import provision.engine.Request;
import provision.engine.Result;

class TextReportTest {
    private static final Finding AUTH = Finding.error("ssh-auth-method", "sshd accepts no passwords")
            .seen("the server offers publickey")
            .from(new Origin("hosts.yaml", 7, "ansible_password"))
            .fix("use a key")
            .then("provision preflight -i hosts.yaml");

    private final StringBuilder text = new StringBuilder();
    private final Consumer<String> sink = line -> text.append(line).append('\n');
    private final TextReport report = new TextReport(sink, sink, TextReport.Changes.PER_TASK, RemoteCommands.HIDDEN);

    @Test
    void groupsEqualFindingsWhenPreflightEnds() {
        report.event(new Event.Found("preflight", AUTH.on("node10")));
        report.event(new Event.Found("preflight", AUTH.on("node2")));
        assertThat(text).isEmpty();
        report.end(new Summary(Request.Mode.APPLY, 3, 2, 0, 0, Duration.ofMillis(2100), "provision up", null));
        assertThat(text).hasToString("""
                error[ssh-auth-method]: sshd accepts no passwords
                  hosts: node2, node10
                  seen:  the server offers publickey
                  from:  hosts.yaml:7 (ansible_password)
                  fix:   use a key
                  then:  provision preflight -i hosts.yaml

                Stopped in preflight; no host was changed (2 errors, 0 warnings, 2.1s).
                Next: provision up
                """);
    }

    @Test
    void listsDifferingEvidencePerHost() {
        report.event(new Event.Found("preflight", AUTH.on("a").waive()));
        report.event(new Event.Found("preflight", AUTH.on("b").seen("one\ntwo").waive()));
        report.event(new Event.Found("preflight", AUTH.on("c").waive()));
        report.event(new Event.Started("prepare", "a"));
        assertThat(text).startsWith("""
                warning[ssh-auth-method]: sshd accepts no passwords (waived by --skip-check)
                  hosts: a, b, c
                  seen:  a, c: the server offers publickey
                         b: one
                           two
                """);
    }

    @Test
    void printsAStageFailureAtOnceWithControlCharactersSpelledOut() {
        report.event(new Event.Found("etcd", AUTH.on("a").seen("\033[31mred\033[0m\033[2J\rx\u009b\r\nnext")));
        assertThat(text).contains("  seen:  red<U+001B>[2J<U+000D>x<U+009B>\n         next\n");
    }

    @Test
    void keepsEachHostsDiffUnderItsOwnLine() {
        report.event(new Event.Changed("node", "a", "write /a", "-1\n+2\n"));
        report.event(new Event.Changed("node", "b", "write /b", ""));
        report.event(new Event.Finished("node", "b", Result.WOULD_CHANGE, Duration.ZERO, ""));
        report.event(new Event.Finished("node", "a", Result.WOULD_CHANGE, Duration.ZERO, ""));
        report.end(new Summary(Request.Mode.APPLY, 0, 0, 0, 0, Duration.ZERO, null, null));
        assertThat(text).hasToString("""
                would-change node           b  0.0s
                    write /b
                would-change node           a  0.0s
                    write /a
                      -1
                      +2

                a  would-change=1
                b  would-change=1

                Dry run done; no host was changed (0 errors, 0 warnings, 0.0s).
                """);
    }
}
