package provision.build;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.file.PathUtils;
import provision.ssh.Output;
import provision.ssh.Shell;

/** Runs scripts on the controller, as the user who runs provision and with that user's environment. */
final class LocalShell implements Shell {
    @Override
    public Output run(String script, Input input, Duration limit) {
        return run(script, input, limit, LocalShell::text);
    }

    @Override
    public Output download(String script, Sink sink, Duration limit) {
        return run(script, InputStream::nullInputStream, limit, file -> {
            try (InputStream in = Files.newInputStream(file)) {
                for (byte[] piece = in.readNBytes(1 << 16); piece.length > 0; piece = in.readNBytes(1 << 16)) {
                    sink.accept(piece);
                }
            }
            return "";
        });
    }

    /** Makes a script's stdout of the file that caught it. */
    private interface Collector {
        String collect(Path file) throws IOException;
    }

    private static Output run(String script, Input input, Duration limit, Collector stdout) {
        try {
            Path folder = Files.createTempDirectory("provision-script");
            try {
                return run(folder, script, input, limit, stdout);
            } finally {
                PathUtils.deleteDirectory(folder);
            }
        } catch (IOException e) {
            return new Output(127, "", e.toString());
        }
    }

    private static Output run(Path folder, String script, Input input, Duration limit, Collector stdout)
            throws IOException {
        try (InputStream in = input.open()) {
            Files.copy(in, folder.resolve("in"));
        }
        Process process = new ProcessBuilder(
                        "/bin/sh",
                        Files.writeString(folder.resolve("script"), script).toString())
                .directory(folder.toFile())
                .redirectInput(folder.resolve("in").toFile())
                .redirectOutput(folder.resolve("out").toFile())
                .redirectError(folder.resolve("err").toFile())
                .start();
        int status = 124;
        try {
            status = process.waitFor(limit.toMillis(), TimeUnit.MILLISECONDS) ? process.exitValue() : status;
        } catch (InterruptedException e) {
            end(process);
            Thread.currentThread().interrupt();
            return new Output(130, "", "the run was interrupted");
        }
        end(process);
        return new Output(status, stdout.collect(folder.resolve("out")), text(folder.resolve("err")));
    }

    private static void end(Process process) {
        if (process.isAlive()) {
            List<ProcessHandle> tools = process.descendants().toList();
            process.destroyForcibly();
            tools.forEach(ProcessHandle::destroyForcibly);
        }
    }

    private static String text(Path file) throws IOException {
        return new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
    }

    @Override
    public void close() {}
}
