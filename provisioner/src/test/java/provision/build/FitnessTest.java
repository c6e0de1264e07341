package provision.build;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import provision.cluster.Recipe;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;
import provision.diagnostic.Severity;
import provision.host.Script;
import provision.ssh.Output;

class FitnessTest {
    private static final long MIB = 1 << 20;

    @TempDir
    Path root;

    @Test
    void theTightestCgroupOfTheChainBindsLessWhatCanBeReclaimed() throws IOException {
        write("proc/meminfo", "MemTotal: 16000000 kB\nMemAvailable: 12000000 kB\nSwapFree: 8000000 kB\n");
        write("proc/self/cgroup", "0::/user.slice/session.scope\n");
        write("sys/fs/cgroup/cgroup.controllers", "memory\n");
        cgroup("user.slice/session.scope", "max", 10, 0);
        cgroup("user.slice", String.valueOf(2048 * MIB), 1000, 600);

        Memory memory = Memory.parse(new LocalShell()
                .run(Script.of("go-memory", root.toString()).text(), Duration.ofMinutes(1))
                .stdout());

        Finding finding = fitness("kubelet", 4).memory(memory).orElseThrow();
        assertThat(finding.blocks()).isTrue();
        assertThat(finding.evidence())
                .contains("available: 1648 MiB", "/sys/fs/cgroup/user.slice/memory.max", "needed:", "an estimate");
        assertThat(memory.kills()).containsEntry("/sys/fs/cgroup/user.slice/memory.events", 2L);
    }

    @Test
    void parallelismIsLoweredBeforeABuildIsRefused() {
        Fitness fitness = fitness("etcd", 16);
        Memory tight = Memory.parse("meminfo MemAvailable " + 1300 * 1024);

        assertThat(fitness.parallelism(tight)).isBetween(2, 4);
        assertThat(fitness.memory(tight).orElseThrow().severity()).isEqualTo(Severity.INFO);
        assertThat(fitness.memory(Memory.parse("meminfo MemAvailable 64000000")))
                .isEmpty();
    }

    @Test
    void swapTurnsARefusalIntoAWarningAndSilenceIsUnknown() {
        Fitness fitness = fitness("kubelet", 1);
        assertThat(fitness.memory(Memory.parse("meminfo MemAvailable 1000000\nmeminfo SwapFree 8000000"))
                        .orElseThrow()
                        .severity())
                .isEqualTo(Severity.WARNING);
        assertThat(fitness.memory(Memory.parse("")).orElseThrow().severity()).isEqualTo(Severity.UNKNOWN);
    }

    @Test
    void macOsCountsFreeAndInactivePages() {
        Memory memory = Memory.parse("""
                vm_stat Mach Virtual Memory Statistics: (page size of 16384 bytes)
                vm_stat Pages free:                                6400.
                vm_stat Pages active:                            900000.
                vm_stat Pages inactive:                           57600.
                """);
        assertThat(memory.least().orElseThrow().bytes()).isEqualTo(1000 * MIB);
    }

    @Test
    void aKillIsBlamedOnMemoryOnlyWithNewEvidence() {
        Output killed = new Output(1, "", "go: downloading a v1\n/go/pkg/tool/link: signal: killed");
        Memory before = Memory.parse("kills 3 /proc/vmstat\nkernel Killed process 1 (old)");
        Memory after =
                Memory.parse("kills 4 /proc/vmstat\nkernel Killed process 1 (old)\nkernel Killed process 7 (link)");

        Finding finding = fitness("etcd", 1).failure(killed, before, after);

        assertThat(finding.id()).isEqualTo("go-link-memory");
        assertThat(finding.evidence()).contains("from 3 to 4", "(link)").doesNotContain("(old)", "downloading");
        assertThat(fitness("etcd", 1).failure(killed, before, before).id()).isEqualTo("build-failed");
    }

    @Test
    void goVersionsAreOrderedAsGoDoes() {
        assertThat(Toolchain.parse("go go version go1.24rc1 linux/amd64").atLeast("1.24"))
                .isTrue();
        assertThat(Toolchain.parse("go go version go1.24rc1 linux/amd64").atLeast("1.24.0"))
                .isFalse();
        assertThat(Toolchain.parse("go go version go1.24.10 (Red Hat) linux/amd64")
                        .atLeast("1.24.9"))
                .isTrue();
        assertThat(Toolchain.parse("go go version go1.9.7 linux/amd64").atLeast("1.18"))
                .isFalse();
    }

    @Test
    void flanneldNeedsACompilerOnAmd64AloneAndABuildHostNeedsDisk() {
        Toolchain mac = Toolchain.parse("platform Darwin arm64\ncompiler cc\ndisk-kib 1024000");
        Fitness amd64 = new Fitness(target("flanneld", "amd64"), "your machine", mac);

        assertThat(amd64.compiler().orElseThrow().fix()).contains("x86_64-linux-gnu-gcc");
        assertThat(new Fitness(target("flanneld", "arm64"), "your machine", mac).compiler())
                .isEmpty();
        assertThat(amd64.disk("/var/tmp", true).orElseThrow().blocks()).isTrue();
        assertThat(amd64.disk("/cache", false).orElseThrow().blocks()).isFalse();
    }

    private static Fitness fitness(String name, int processors) {
        return new Fitness(target(name, "amd64"), "the build host", Toolchain.parse("processors " + processors));
    }

    private static Target target(String name, String arch) {
        Origin origin = new Origin("hosts.yaml", 3, "artifacts");
        return new Target(
                new Recipe(name, null, "example.test/m", "v1.0.0", null, "", Map.of(), origin), arch, null, "v1.0.0");
    }

    private void cgroup(String group, String limit, long usedMib, long cacheMib) throws IOException {
        String folder = "sys/fs/cgroup/" + group;
        write(folder + "/memory.max", limit + "\n");
        write(folder + "/memory.current", usedMib * MIB + "\n");
        write(
                folder + "/memory.stat",
                "anon 5\nactive_file " + cacheMib * MIB / 2 + "\ninactive_file " + cacheMib * MIB / 2 + "\n");
        write(folder + "/memory.events", "oom 9\noom_kill 2\n");
    }

    private void write(String path, String text) throws IOException {
        Files.createDirectories(root.resolve(path).getParent());
        Files.writeString(root.resolve(path), text);
    }
}
