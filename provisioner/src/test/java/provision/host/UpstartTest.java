package provision.host;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import provision.diagnostic.Observation;
import provision.ssh.Output;

/** Runs the jobs' scripts and the probes in a shell. resources/upstart holds what the initctl of 1.13.2 printed. */
class UpstartTest {
    private static final String AWKWARD = "a  b\t\"c\" 'd' $HOME `id` 50% \\ \\n # ;\nend script\n  last\\\n";

    @TempDir
    Path root;

    @BeforeEach
    void makeHost() throws IOException {
        for (String folder : List.of(
                "bin",
                "etc/init",
                "var/run/provision",
                "var/log/provision",
                "etc/provision",
                "proc",
                "sys/fs/cgroup")) {
            Files.createDirectories(root.resolve(folder));
        }
        Files.createFile(root.resolve("sys/fs/cgroup/cgroup.controllers"));
        program("dmesg", "true");
        program("sleep", "[ $1 != 60 ] && echo \"$1\" >>" + root + "/slept");
    }

    @Test
    void eachValueArrivesAsOneLiteral() throws Exception {
        Path daemon = program("my $daemon's 100%", "printf '%s|' \"$VALUE\" \"$@\"");
        String job = job(List.of(daemon.toString(), "--flag=" + AWKWARD, "", "*"), Map.of("VALUE", AWKWARD));

        sh(section(job, "pre-start script"));
        sh(section(job, "script"));

        assertThat(Files.readString(root.resolve("var/log/provision/etcd.log")))
                .endsWith("\n" + AWKWARD + "|--flag=" + AWKWARD + "||*|");
    }

    @Test
    void aJobHasOnlyStanzasOfTheOldestUpstartAndNeverGivesUp() {
        String job = job(List.of("/bin/etcd", AWKWARD), Map.of());

        assertThat(job.lines().filter(line -> line.matches("[a-z].*")))
                .containsExactly(
                        "description \"Demo\"",
                        "start on runlevel [2345]",
                        "stop on runlevel [016]",
                        "respawn",
                        "respawn limit unlimited",
                        "kill timeout 30",
                        "pre-start script",
                        "end script",
                        "script",
                        "end script",
                        "post-stop script",
                        "end script");
    }

    @ParameterizedTest
    @CsvSource({"running, 2350, false", "respawning, 0, false", "waiting, 0, false", "stopped, 0, true"})
    void onlyTheMainProcessCountsAsRunning(String recording, long pid, boolean stopped) throws Exception {
        initctl(recording, 0);

        ServiceState state =
                observe(new Upstart().state("etcd")).ignoringUnknown().orElseThrow();

        assertThat(state.pid()).isEqualTo(pid);
        assertThat(state.stopped()).isEqualTo(stopped);
        assertThat(state.enabled()).isTrue();
    }

    @Test
    void anUnknownJobIsAbsentAndAnyOtherFailureIsUnknown() throws Exception {
        initctl("unknown", 1);
        Observation<ServiceState> unknownJob = observe(new Upstart().state("etcd"));
        assertThat(unknownJob.ignoringUnknown()).isEmpty();
        assertThat(unknownJob.isUnknown()).isFalse();

        program("initctl", "echo no answer >&2; exit 1");
        assertThat(observe(new Upstart().state("etcd")).reason()).contains("no answer");
    }

    @Test
    void aManualJobIsNotEnabledUntilItIsEnabled() throws Exception {
        initctl("running", 0);
        Path override = Files.writeString(root.resolve("etc/init/etcd.override"), "manual\nnice 5\n");
        assertThat(observe(new Upstart().state("etcd"))
                        .ignoringUnknown()
                        .orElseThrow()
                        .enabled())
                .isFalse();

        sh(new Upstart().enable("etcd").standalone("/bin"));

        assertThat(override).hasContent("nice 5");
    }

    @Test
    void aCrashIsCountedAndPausedOverUntilTheJobIsStopped() throws Exception {
        String after = section(job(List.of("/bin/etcd"), Map.of()), "post-stop script");
        Files.writeString(root.resolve("var/run/provision/etcd.pid"), "2350\n");
        program(
                "dmesg",
                "echo 'init: etcd main process (7) terminated with status 1'\n"
                        + "echo 'init: etcd main process (2350) killed by KILL signal'");
        initctl("respawning", 0);
        sh(after);
        sh(after);
        assertThat(observe(new Upstart().state("etcd"))
                        .ignoringUnknown()
                        .orElseThrow()
                        .summary())
                .isEqualTo("start/post-stop, killed by KILL signal, restarts: 2");

        initctl("stopped", 0);
        sh(after);

        assertThat(observe(new Upstart().state("etcd"))
                        .ignoringUnknown()
                        .orElseThrow()
                        .restarts())
                .isZero();
        assertThat(root.resolve("slept")).hasContent("2\n2");
    }

    @ParameterizedTest
    @CsvSource({"waiting, 60", "running, 0", "stopped, 0", "unknown, 0"})
    void atBootAJobWaitsOnlyForOneThatIsOnItsWayAndNotForEver(String recording, int seconds) throws Exception {
        program("initctl", "[ \"$2\" = rc ] || cat " + recording(recording));
        Path slept = Files.createFile(root.resolve("slept"));

        sh("UPSTART_EVENTS=runlevel\n" + section(job(List.of("/bin/etcd"), Map.of()), "pre-start script"));

        assertThat(Files.readAllLines(slept)).hasSize(seconds);
    }

    @Test
    void theLogStartsAtTheLastDeliberateStart() throws Exception {
        Path log = Files.writeString(root.resolve("var/log/provision/etcd.log"), "an old failure\n");
        String job = job(List.of("echo", "a new failure"), Map.of());
        sh(section(job, "pre-start script"));
        sh(section(job, "script"));
        Files.move(log, log.resolveSibling("etcd.log.1"));
        Files.writeString(log, "after a rotation\n");

        assertThat(observe(new Upstart().log("etcd")).ignoringUnknown()).contains("a new failure\nafter a rotation");
    }

    @Test
    void aProcessIsTracedToItsJob() throws Exception {
        initctl("list", 0);

        assertThat(sh(Script.library("/bin") + "job_of 2411; job_of 1").stdout())
                .isEqualTo("containerd\n");
    }

    @Test
    void secretsArriveFromTheirFileAndAreNotInTheJob() throws Exception {
        Path daemon = program("daemon", "printf '%s|' \"$PROXY\" \"$@\"");
        String flag = "--token=hunter2" + AWKWARD;
        ServiceSpec spec = spec(List.of(daemon.toString(), flag, "--v=2"), Map.of())
                .keeping(new ServiceSecrets(Map.of("PROXY", "hunter3" + AWKWARD), List.of(flag)));
        Files.writeString(
                root.resolve("etc/provision/etcd.env"), spec.secrets().render().reveal());
        String job = new Upstart().render(spec);

        assertThat(job).doesNotContain("hunter");
        assertThat(sh(section(job, "script")).stdout()).isEqualTo("hunter3" + AWKWARD + "|" + flag + "|--v=2|");
    }

    @Test
    void underCgroupV2ADaemonJoinsAGroupThatMayNotSwap() throws Exception {
        String pid = sh(section(job(List.of(program("daemon", "echo $$").toString()), Map.of()), "script"))
                .stdout();

        assertThat(root.resolve("sys/fs/cgroup/provision-etcd/memory.swap.max")).hasContent("0");
        assertThat(root.resolve("sys/fs/cgroup/provision-etcd/cgroup.procs")).hasContent(pid);
    }

    @Test
    void aLogIsBoundedWithoutLogrotate() throws Exception {
        Path log = root.resolve("var/log/provision/etcd.log");
        Files.writeString(log, "x".repeat(30 << 20) + "the last line\n");
        Path daemon = program("daemon", "timeout 20 sh -c 'while [ -s " + log + " ]; do /bin/sleep 0.1; done'");

        sh(section(job(List.of(daemon.toString()), Map.of()), "script"));

        assertThat(log).isEmptyFile();
        assertThat(log.resolveSibling("etcd.log.1")).hasSize(20 << 20);
        assertThat(Files.readString(log.resolveSibling("etcd.log.1")).endsWith("the last line\n"))
                .isTrue();
    }

    @Test
    void aDaemonIsEndedOnceItsLifespanIsOver() throws Exception {
        program("sleep", "echo \"$1\" >>" + root + "/slept");
        ServiceSpec spec = spec(List.of("/bin/sleep", "20"), Map.of()).replacedAfter(Duration.ofMinutes(3));

        assertThat(sh(section(new Upstart().render(spec), "script")).status()).isEqualTo(143);
        assertThat(Files.readString(root.resolve("slept"))).startsWith("60\n60\n60\n");
    }

    private static ServiceSpec spec(List<String> command, Map<String, String> environment) {
        return new ServiceSpec("etcd", "Demo", command, environment, List.of("slow"), false);
    }

    private static String job(List<String> command, Map<String, String> environment) {
        return new Upstart().render(spec(command, environment));
    }

    /** As upstart reads it: up to the first "end script", and without the indentation. */
    private static String section(String job, String stanza) {
        return job.lines()
                .dropWhile(line -> !line.equals(stanza))
                .skip(1)
                .takeWhile(line -> !line.strip().equals("end script"))
                .map(line -> line.substring(4))
                .collect(Collectors.joining("\n"));
    }

    private static Path recording(String name) {
        return Path.of("src/test/resources/upstart", name + ".txt").toAbsolutePath();
    }

    private void initctl(String recording, int status) throws IOException {
        program("initctl", "cat " + recording(recording) + "; exit " + status);
    }

    private Path program(String name, String text) throws IOException {
        Path file = Files.writeString(root.resolve("bin").resolve(name), "#!/bin/sh\n" + text + "\n");
        return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
    }

    private <T> Observation<T> observe(Probe<T> probe) throws Exception {
        return probe.reader().apply(sh(probe.script().text()));
    }

    /** The host's folders are moved under the temporary one. */
    private Output sh(String script) throws Exception {
        ProcessBuilder builder = new ProcessBuilder(
                "sh",
                "-c",
                script.replaceAll(
                        "(?<![\\w/])/(var/(run|log|lib)|etc/(init|provision)|sys/fs|proc(?=/(mounts|cgroups|self/cgroup|\\$\\$)))/",
                        root + "$0"));
        builder.environment().put("PATH", root.resolve("bin") + ":/usr/bin:/bin");
        builder.environment().put("UPSTART_JOB", "etcd");
        Process process = builder.start();
        String stdout = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        String stderr = new String(process.getErrorStream().readAllBytes(), StandardCharsets.UTF_8);
        return new Output(process.waitFor(), stdout, stderr);
    }
}
