package provision.report;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import provision.journal.JsonLine;
import provision.ssh.Output;

/** What a command printed on each host. In text, hosts with the same output and status share one block. */
public final class ExecReport {
    private static final int OUT_OF_TIME = 124;

    private final Consumer<String> out;
    private final boolean json;

    public ExecReport(Consumer<String> out, boolean json) {
        this.out = out;
        this.json = json;
    }

    public void show(Map<String, Output> outputs) {
        if (json) {
            outputs.forEach((host, output) -> out.accept(new JsonLine("exec")
                    .with("host", host)
                    .with("status", output.status())
                    .with("stdout", output.stdout())
                    .with("stderr", output.stderr())
                    .text()));
            return;
        }
        Map<Output, List<String>> alike = new LinkedHashMap<>();
        outputs.forEach((host, output) ->
                alike.computeIfAbsent(output, key -> new ArrayList<>()).add(host));
        alike.forEach((output, hosts) -> {
            out.accept(Printable.line(String.join(", ", hosts) + ": exit status " + output.status()
                    + (output.status() == OUT_OF_TIME ? ", as after --timeout" : "")));
            output.stdout().lines().forEach(line -> out.accept(Printable.of("  " + line)));
            output.stderr().lines().forEach(line -> out.accept(Printable.of("  stderr: " + line)));
        });
    }
}
