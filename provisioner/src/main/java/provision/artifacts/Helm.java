package provision.artifacts;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;

/** Runs Helm on the controller. It is given no kubeconfig, and so reaches no cluster. */
public record Helm(Path program) {
    private static final Duration LIMIT = Duration.ofMinutes(10);

    /** The architecture of the Helm that runs here. */
    public static String arch() {
        return System.getProperty("os.arch").replace("x86_64", "amd64").replace("aarch64", "arm64");
    }

    /** Its output if it succeeds, and otherwise its complaint. Values go by stdin, where no other user sees them. */
    public Answer run(List<String> arguments, String input, Map<String, String> environment)
            throws InterruptedException {
        try {
            Path scratch = Files.createTempDirectory("provision-");
            try {
                return runIn(scratch, arguments, input, environment);
            } finally {
                PathUtils.deleteDirectory(scratch);
            }
        } catch (IOException e) {
            return new Answer(1, program + " could not be run: " + e.getMessage());
        }
    }

    private Answer runIn(Path scratch, List<String> arguments, String input, Map<String, String> environment)
            throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder(Stream.concat(
                                Stream.of(Trial.executable(program, scratch).toString()), arguments.stream())
                        .toList())
                .redirectInput(Files.writeString(scratch.resolve("in"), input).toFile())
                .redirectOutput(scratch.resolve("out").toFile())
                .redirectError(scratch.resolve("err").toFile());
        builder.environment()
                .putAll(Map.of(
                        "KUBECONFIG", "/dev/null", "HELM_CACHE_HOME", scratch.toString(), "HELM_DEBUG", "false"));
        builder.environment().putAll(environment);
        Process process = builder.start();
        try {
            if (!process.waitFor(LIMIT.toSeconds(), TimeUnit.SECONDS)) {
                return new Answer(1, "Helm did not end in " + LIMIT.toMinutes() + " minutes");
            }
        } finally {
            process.destroyForcibly();
        }
        return new Answer(
                process.exitValue(), Files.readString(scratch.resolve(process.exitValue() == 0 ? "out" : "err")));
    }
}
