package provision.host;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import provision.ssh.Output;
import provision.ssh.Shell;

/** Runs many probes in one round trip. */
public record Batch(Shell shell, String binDir) implements Observer {
    @Override
    public Observations observe(List<? extends Probe<?>> probes) {
        Map<Script, Duration> limits = new LinkedHashMap<>();
        probes.forEach(probe -> limits.putIfAbsent(probe.script(), probe.limit()));
        if (limits.isEmpty()) {
            return Observations.NONE;
        }
        String marker = UUID.randomUUID().toString();
        List<String> arguments = new ArrayList<>(List.of(marker, Script.library(binDir)));
        limits.forEach((script, limit) -> arguments.addAll(List.of(Long.toString(limit.toSeconds()), script.text())));
        Duration total = limits.values().stream().reduce(Duration.ofSeconds(10), Duration::plus);
        Output whole = shell.run(Script.of("batch", arguments).text(), total);

        String[] parts = whole.stdout().split("\n" + marker + "\n", -1);
        Map<Script, Output> outputs = new HashMap<>();
        int at = 0;
        for (Script script : limits.keySet()) {
            if (at + 2 < parts.length) {
                String[] ending = parts[at + 1].split("\n", 2);
                outputs.put(script, new Output(Integer.parseInt(ending[0]), parts[at], ending[1]));
            } else {
                outputs.put(
                        script,
                        new Output(
                                1,
                                "",
                                "the probes ended early: " + whole.stderr().strip()));
            }
            at += 2;
        }
        return new Observations(outputs);
    }
}
