package provision.engine;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;

/** The controller's table of processes: by /proc on Linux, and by what Java knows elsewhere. */
record Processes(Path proc) {
    /** Where the start time is among the fields of /proc/PID/stat that follow the name. */
    private static final int START_FIELD = 19;

    static Processes local() {
        return new Processes(Path.of("/proc"));
    }

    /** Not by InetAddress, which can wait seconds for a resolver. */
    String hostName() {
        return read("sys/kernel/hostname").orElseGet(Processes::uname);
    }

    /**
     * Equal for two processes only if a pid and a start time mean the same to both; empty if that cannot be told. A host
     * name will not do: containers and cloned machines share theirs.
     */
    String identity() {
        if (!linux()) {
            return began("1").map(boot -> hostName() + " " + boot).orElse("");
        }
        return read("sys/kernel/random/boot_id")
                .flatMap(boot -> link("self/ns/pid").map(pids -> boot + " " + pids))
                .map(identity -> (identity + " " + link("self/ns/time").orElse("")).strip())
                .orElse("");
    }

    /** When a process began; empty if there is none, or only a zombie that its parent has yet to collect. */
    Optional<String> began(String pid) {
        if (!linux()) {
            return ProcessHandle.of(Long.parseLong(pid))
                    .flatMap(process -> process.info().startInstant())
                    .map(Instant::toString);
        }
        return read(pid + "/stat")
                .map(stat -> stat.substring(stat.lastIndexOf(')') + 1).strip().split(" ", -1))
                .filter(fields -> fields.length > START_FIELD && !fields[0].matches("[ZX]"))
                .map(fields -> fields[START_FIELD]);
    }

    /** Not where /proc is mounted with hidepid. */
    boolean showsOtherUsers() {
        return began("1").isPresent();
    }

    private boolean linux() {
        return Files.exists(proc.resolve("self/stat"));
    }

    /** By a stream: an interrupt would close a channel, and a live process would look dead. */
    private Optional<String> read(String name) {
        try (InputStream file = new FileInputStream(proc.resolve(name).toFile())) {
            return Optional.of(new String(file.readAllBytes(), StandardCharsets.UTF_8).strip());
        } catch (IOException absent) {
            return Optional.empty();
        }
    }

    private Optional<String> link(String name) {
        try {
            return Optional.of(Files.readSymbolicLink(proc.resolve(name)).toString());
        } catch (IOException absent) {
            return Optional.empty();
        }
    }

    private static String uname() {
        try (InputStream name = new ProcessBuilder("uname", "-n").start().getInputStream()) {
            return new String(name.readAllBytes(), StandardCharsets.UTF_8).strip();
        } catch (IOException e) {
            return "an unnamed controller";
        }
    }
}
