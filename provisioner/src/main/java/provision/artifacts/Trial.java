package provision.artifacts;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;

/** Runs a program on the controller, away from the user's files and environment. */
final class Trial {
    private static final int KEPT_BYTES = 1 << 20;

    private Trial() {}

    static boolean possible(Elf elf) {

        return System.getProperty("os.name").equals("Linux")
                && elf.arch().equals(Helm.arch())
                && (elf.interpreter() == null || new File(elf.interpreter()).exists());
    }

    static Optional<Answer> run(Path program, List<String> args, Duration limit) {
        try {
            Path scratch = Files.createTempDirectory("provision-");
            try {
                return runIn(scratch, executable(program, scratch), args, limit);
            } finally {
                PathUtils.deleteDirectory(scratch);
            }
        } catch (IOException e) {
            return Optional.empty();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return Optional.empty();
        }
    }

    /** A download has no execute bit, and the user's file is not ours to change. */
    static Path executable(Path program, Path scratch) throws IOException {
        if (Files.isExecutable(program)) {
            return program.toAbsolutePath();
        }
        Path copy = Files.createDirectory(scratch.resolve("bin")).resolve(program.getFileName());
        return Files.setPosixFilePermissions(Files.copy(program, copy), PosixFilePermissions.fromString("r-x------"));
    }

    private static Optional<Answer> runIn(Path scratch, Path program, List<String> args, Duration limit)
            throws IOException, InterruptedException {
        Path home = Files.createDirectory(scratch.resolve("home"));
        Path output = scratch.resolve("output");
        ProcessBuilder builder = new ProcessBuilder(Stream.concat(Stream.of(program.toString()), args.stream())
                        .toList())
                .directory(home.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile());
        builder.environment().clear();
        builder.environment().putAll(Map.of("HOME", home.toString(), "TMPDIR", home.toString(), "LC_ALL", "C"));
        Process process = builder.start();
        try {
            process.getOutputStream().close();
            if (!process.waitFor(limit.toMillis(), TimeUnit.MILLISECONDS)) {
                return Optional.empty();
            }
        } finally {
            if (process.isAlive()) {
                List<ProcessHandle> children = process.descendants().toList();
                process.destroyForcibly();
                children.forEach(ProcessHandle::destroyForcibly);
            }
        }
        try (InputStream in = Files.newInputStream(output)) {
            String text = new String(in.readNBytes(KEPT_BYTES), StandardCharsets.UTF_8);
            return Optional.of(new Answer(process.exitValue(), text)).filter(answer -> !answer.refused());
        }
    }
}
