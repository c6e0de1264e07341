package provision.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;
import provision.engine.Event;
import provision.engine.Result;
import provision.engine.Task;
import provision.journal.JsonLine;

class ReportTest {
    private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");

    private final FakeInstaller installer = new FakeInstaller();
    private final List<String> journal = new ArrayList<>();

    @TempDir
    Path folder;

    private Path inventory;
    private Path runs;

    @BeforeEach
    void writeInventory() throws IOException {
        runs = folder.resolve(".provision/hosts/runs");
        inventory = Files.writeString(folder.resolve("hosts.yaml"), """
                all:
                  hosts:
                    node1: {ansible_host: 127.0.0.11}
                    node2: {ansible_host: 127.0.0.12}
                  children:
                    kube_control_plane: {hosts: {node1: }}
                    kube_node: {hosts: {node1: , node2: }}
                """);
    }

    @Test
    void theLatestRunGoesBesideItsJournalWhateverTheInventoryHolds() throws IOException {
        run("preflight");
        run("up");
        Files.writeString(inventory, "$ANSIBLE_VAULT;1.1;AES256\n00");
        Path page = runs.resolve("0002/report.html");
        assertThat(run("report")).isEqualTo(new Invocation(0, page.toString(), ""));
        assertThat(Files.getPosixFilePermissions(page)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
        assertThat(words(Files.readString(page)))
                .containsSubsequence("run 2 Done", "Hosts and stages", "(cluster) changed", "Findings None.")
                .contains("write /etc/etcd -old +new", "run.log");
        assertThat(runs.resolve("0003")).doesNotExist();
        assertThat(installer.requests).hasSize(2);

        Invocation first = Invocation.of("report", "--state-dir", runs.resolve(".."), "--run", "0001", "--output=json");
        assertThat(first.out().lines()).hasSize(2);
        assertThat(first.out()).containsSubsequence("0001/report.html", "\"event\":\"summary\",\"ok\":true");
        assertThat(runs.resolve("0001/report.html")).content().contains("<h1>Preflight passed");
    }

    @Test
    void errorsComeFirstAndEqualOnesAreGrouped() throws IOException {
        installer.failing.addAll(List.of(new Task("node", "node1"), new Task("node", "node2")));
        installer.preflightFindings.add(Finding.warning("drift", "a remark"));
        run("up");
        assertThat(words(page()))
                .containsOnlyOnce("error[service-unhealthy] it died stage node hosts node1, node2 then provision retry")
                .containsSubsequence("Failed", "error[service-unhealthy]", "warning[drift]", "failed", "blocked");
    }

    @Test
    void aDryRunSaysThatNothingWasMade() throws IOException {
        run("up", "--dry-run");
        assertThat(page()).contains("<h1>Dry run done", "would-change", "none of these was made", "<ins>+new</ins>");
    }

    @ParameterizedTest
    @CsvSource({
        "status, 0, Healthy",
        "status, 1, Unhealthy",
        "upgrade, 0, Done; nothing had to change",
        "reset, 2, Not confirmed",
        "apply, 3, Stopped in preflight",
        "apply, 4, Another run held",
        "apply, 130, Interrupted"
    })
    void theVerdictFollowsTheModeAndTheExitCode(String mode, int exit, String verdict) throws IOException {
        at(0, new JsonLine("run").with("mode", mode));
        at(1, new JsonLine("end").with("exit", exit));
        assertThat(planted()).contains("<h1>" + verdict);
    }

    @Test
    void aMissingRunIsNamed() throws IOException {
        assertRefused(run("report"), "report-no-run", "no run has been recorded yet");
        assertThat(folder.resolve(".provision")).doesNotExist();
        assertRefused(Invocation.of("report", "-i", folder.resolve("typo.yml")), "report-no-run", "neither does");
        assertRefused(Invocation.of("report"), "usage", "no inventory");
        run("preflight");
        assertRefused(run("report", "--run", 7), "report-no-run", "only run 1");
        Files.createDirectory(runs.resolve("0002"));
        assertRefused(run("report"), "report-no-run", "run 2 has no journal");
        Files.writeString(runs.resolveSibling("provision-format"), "2");
        assertThat(run("report").exit()).isEqualTo(3);
    }

    @Test
    void onlyAReportOrAnEmptyFileIsReplaced() throws IOException {
        run("preflight");
        Path link = Files.createSymbolicLink(folder.resolve("link.html"), inventory);
        assertRefused(run("report", inventory), "report-overwrite", "left as it is");
        assertRefused(run("report", link), "report-overwrite", "left as it is");
        assertThat(inventory).content().startsWith("all:");
        assertRefused(run("report", folder), "report-unwritable", "that of a folder");
        assertRefused(run("report", folder.resolve("absent/a.html")), "report-unwritable", "does not exist");
        assertRefused(run("report", inventory.resolve("a.html")), "report-unwritable", "a.html");
        assertRefused(run("report", "-"), "usage", "stdout");

        Path page = Files.createFile(folder.resolve("page.html"));
        assertThat(run("report", page).exit()).isZero();
        run("up");
        Path latest = Files.createSymbolicLink(folder.resolve("latest.html"), page);
        assertThat(run("report", latest).exit()).isZero();
        assertThat(latest).isSymbolicLink();
        assertThat(page).content().contains("run 2");
        assertThat(folder).isDirectoryNotContaining("glob:**.tmp");
    }

    @Test
    void textFromHostsStaysText() throws IOException {
        String evil = "</pre></title>\"' onload=x><script>&lt;\033[31m\007" + (char) 0x202e;
        at(0, new JsonLine("run").with("command", evil).with("mode", evil));
        at(0, new Event.Started(evil, evil));
        at(1, new Event.Changed(evil, evil, evil, "+" + evil));
        at(2, new Event.Waiting(evil, evil, evil, Duration.ofSeconds(1)));
        at(3, new Event.Sending(evil, evil, evil, 1, 1, Duration.ofSeconds(1), true));
        Finding finding =
                Finding.error(evil, evil).on(evil).seen(evil).fix(evil).then(evil);
        at(4, new Event.Found(evil, finding.from(new Origin(evil, 1, evil))));
        at(5, new Event.Finished(evil, evil, Result.FAILED, Duration.ofSeconds(5), evil));
        Files.writeString(Files.createDirectories(runs.resolve("0001")).resolve("run.log"), evil);
        String escaped = "&lt;/pre&gt;&lt;/title&gt;&quot;&#39; onload=x&gt;&lt;script&gt;&amp;lt;"
                + "&lt;U+0007&gt;&lt;U+202E&gt;";
        String page = planted();
        assertThat(page).contains("<pre>" + escaped + "</pre>");
        assertThat(page.replace(escaped, "")).doesNotContain("onload", "script", "\033", "\007");
    }

    @Test
    void thePolicyAdmitsThePagesOwnStyleAndNothingElse() throws IOException, NoSuchAlgorithmException {
        run("up");
        String page = page();
        String style = page.substring(page.indexOf("<style>") + "<style>".length(), page.indexOf("</style>"));
        byte[] digest = MessageDigest.getInstance("SHA-256").digest(style.getBytes(StandardCharsets.UTF_8));
        assertThat(page)
                .contains("default-src 'none'; style-src 'sha256-"
                        + Base64.getEncoder().encodeToString(digest) + "';")
                .doesNotContain(" style=", " src=", "url(", "@import")
                .doesNotContainPattern("href=\"[^#]");
    }

    @Test
    void theChainLeavesOutWhatRanBesideIt() throws IOException {
        at(0, new Event.Started("binaries", "a"));
        at(0, new Event.Started("binaries", "b"));
        at(0, new Event.Started("certs", "a"));
        end(5, "certs", "a", Result.OK);
        end(8, "binaries", "b", Result.CHANGED);
        at(9, new Event.Sending("binaries", "a", "send kubelet", 80 << 20, 0, Duration.ofSeconds(8), true));
        end(10, "binaries", "a", Result.CHANGED);
        at(10, new Event.Started("node", "a"));
        end(15, "node", "a", Result.CHANGED);
        at(15, new Event.Started("node", "b"));
        at(26, new Event.Waiting("node", "b", "first word", Duration.ofSeconds(10)));
        at(36, new Event.Waiting("node", "b", "last word", Duration.ofSeconds(20)));
        end(38, "node", "b", Result.CHANGED);
        at(40, new JsonLine("end").with("exit", 0));
        String page = planted();
        assertThat(page).contains("x=\"37.50%\" width=\"57.50%\"");
        String time = words(page.replaceAll("<svg.*?</svg>", ""));
        assertThat(time)
                .contains("binaries on a 10.0s · 25% node on 2 hosts 28.0s · 70% outside these tasks 2.0s · 5%")
                .contains("20.0s node on b last word", "8.0s binaries on a send kubelet 80.0 MiB 10.0 MiB/s")
                .doesNotContain("first word", "certs on");
    }

    @Test
    void aKilledRunShowsWhatWasOpenAndWhatWasNeverReached() throws IOException {
        at(0, new Event.Planned(List.of(new Task("etcd", "a"), new Task("verify", null))));
        at(1, new Event.Started("etcd", "a"));
        at(4, new JsonLine("from-the-future").with("stage", List.of(1)));
        journal.addAll(List.of("", "[1]", "{\"event\":\"stage\",\"sta"));
        planted();
        Files.write(runs.resolve("0001/journal.jsonl"), new byte[] {0, -1, -61}, StandardOpenOption.APPEND);
        assertThat(words(page()))
                .contains("Unfinished", "at least 4.0s", "2 lines of the journal", "host etcd verify a unfinished 3.0s")
                .contains("log is missing");
    }

    @Test
    void aServiceThatDiesLaterFailsItsCellAndKeepsItsTime() throws IOException {
        at(0, new Event.Started("etcd", "a"));
        end(3, "etcd", "a", Result.CHANGED);
        at(9, new Event.Finished("etcd", "a", Result.FAILED, Duration.ZERO, "etcd did not stay up"));
        assertThat(words(planted())).contains("a failed 3.0s", "etcd failed on a: etcd did not stay up");
    }

    @Test
    void aClockThatStepsBackMakesNoNegativeTime() throws IOException {
        at(0, new Event.Started("etcd", "a"));
        at(2, new Event.Changed("etcd", "a", "start etcd", ""));
        at(-3600, new Event.Finished("etcd", "a", Result.CHANGED, Duration.ofHours(-1), ""));
        at(-3600, new Event.Started("dns", null));
        end(-3595, "dns", null, Result.OK);
        String page = planted();
        assertThat(page).doesNotContain("=\"-");
        assertThat(words(page)).contains("clock was set back", "at least 7.0s", "changed 2.0s", "(cluster) ok 5.0s");
    }

    @Test
    void aHundredHostsPutTheFailureFirstAndKeepThePageSmall() throws IOException {
        for (int i = 1; i <= 100; i++) {
            at(0, new Event.Changed("node", "n" + i, "write", "+" + "x".repeat(30_000)));
            end(0, "node", "n" + i, i == 77 ? Result.FAILED : Result.OK);
        }
        Path log = Files.createDirectories(runs.resolve("0001")).resolve("run.log");
        Files.writeString(log, "the start\n" + "some line\n".repeat(200_000) + "the end\n");
        String page = planted();
        assertThat(page.length()).isLessThan(2_000_000);
        assertThat(words(page))
                .contains("(all) 1 failed 99 ok n77 failed n1 ok n2 ok", "85 more hosts", "n100 ok")
                .contains(
                        "characters are left out", "the diff is left out", "1.4 MiB are left out some line", "the end")
                .doesNotContain("the start");
    }

    private Invocation run(Object... arguments) {
        List<Object> all = new ArrayList<>(List.of(arguments));
        all.addAll(List.of("-i", inventory));
        return Invocation.with(installer, Map.of(), "", all.toArray());
    }

    private String page() throws IOException {
        Invocation report = run("report");
        assertThat(report.exit()).as(report.all()).isZero();
        return Files.readString(Path.of(report.out()));
    }

    /** The page of the journal that the test has put together, whose last line has no end. */
    private String planted() throws IOException {
        Path run = Files.createDirectories(runs.resolve("0001"));
        Files.writeString(run.resolve("journal.jsonl"), String.join("\n", journal));
        return page();
    }

    private void end(int second, String stage, @Nullable String host, Result result) {
        at(second, new Event.Finished(stage, host, result, Duration.ZERO, ""));
    }

    private void at(int second, Event event) {
        at(second, JsonLine.of(event));
    }

    private void at(int second, JsonLine line) {
        journal.add(line.with("time", START.plusSeconds(second)).text());
    }

    /** What a reader sees, with everything unfolded. */
    private static String words(String page) {
        return Pattern.compile("(?:<[^>]*+>|\\s)++")
                .matcher(page.substring(page.indexOf("<body>")))
                .replaceAll(" ");
    }

    private static void assertRefused(Invocation invocation, String id, String words) {
        assertThat(invocation.exit()).as(invocation.all()).isEqualTo(2);
        assertThat(invocation.err()).contains("error[" + id + "]", words);
    }
}
