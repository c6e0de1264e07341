package provision.testing;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import provision.ssh.Output;
import provision.ssh.Shell;

/** Runs scripts with this machine's sh, in a folder of the test's. It keeps no time limit. */
public final class LocalShell implements Shell {
    private final Path folder;

    public LocalShell(Path folder) {
        this.folder = folder;
    }

    @Override
    public synchronized Output run(String script, Input input, Duration limit) {
        Path in = folder.resolve(".stdin");
        Path out = folder.resolve(".stdout");
        Path err = folder.resolve(".stderr");
        try (InputStream bytes = input.open()) {
            Files.copy(bytes, in, StandardCopyOption.REPLACE_EXISTING);
            Process process = new ProcessBuilder(
                            "sh",
                            Files.writeString(folder.resolve(".script"), script).toString())
                    .directory(folder.toFile())
                    .redirectInput(in.toFile())
                    .redirectOutput(out.toFile())
                    .redirectError(err.toFile())
                    .start();
            return new Output(process.onExit().join().exitValue(), Files.readString(out), Files.readString(err));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public Output download(String script, Sink sink, Duration limit) {
        Output output = run(script, limit);
        sink.accept(output.stdout().getBytes(StandardCharsets.UTF_8));
        return new Output(output.status(), "", output.stderr());
    }

    @Override
    public void close() {}
}
