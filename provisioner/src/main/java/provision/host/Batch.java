package provision.host;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import provision.ssh.Output;
import provision.ssh.Shell;

/** Runs many probes in one round trip. Those with the same time limit run in the order given. */
public record Batch(Shell shell, String binDir) implements Observer {
    /** The probes become the arguments of one process, and the kernel limits their total. */
    private static final int ARGUMENT_CHARS = 100_000;

    @Override
    public Observations observe(List<? extends Probe<?>> probes) {
        Map<Script, Duration> limits = new LinkedHashMap<>();
        probes.forEach(probe -> limits.putIfAbsent(probe.script(), probe.limit()));
        List<FileSet> sets = FileSet.among(limits.keySet());
        Map<Script, Duration> first = new LinkedHashMap<>(limits);
        for (FileSet set : sets) {
            set.singles().forEach(first::remove);
            first.put(set.script(), Probe.USUAL_LIMIT);
        }
        Map<Script, Output> outputs = run(first);
        for (FileSet set : sets) {
            Optional.ofNullable(outputs.remove(set.script())).map(set::answers).ifPresent(outputs::putAll);
        }
        limits.keySet().removeAll(outputs.keySet());
        outputs.putAll(run(limits));
        return new Observations(outputs);
    }

    private Map<Script, Output> run(Map<Script, Duration> limits) {
        if (limits.isEmpty()) {
            return new HashMap<>();
        }
        String marker = UUID.randomUUID().toString();
        Map<Duration, List<Script>> byLimit = new LinkedHashMap<>();
        limits.forEach((script, limit) ->
                byLimit.computeIfAbsent(limit, key -> new ArrayList<>()).add(script));
        StringBuilder program = new StringBuilder();
        byLimit.forEach((limit, scripts) -> append(program, marker, limit, scripts));
        Duration total = limits.values().stream().reduce(Duration.ofSeconds(10 + 2L * limits.size()), Duration::plus);
        Output whole = shell.runBounded(program.toString(), total);

        String[] parts = whole.stdout().split("\n" + marker + "\n", -1);
        Map<Script, Output> outputs = new HashMap<>();
        int at = 0;
        for (Script script : byLimit.values().stream().flatMap(List::stream).toList()) {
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
        return outputs;
    }

    private void append(StringBuilder program, String marker, Duration limit, List<Script> scripts) {
        int next = 0;
        while (next < scripts.size()) {
            List<String> arguments =
                    new ArrayList<>(List.of(marker, Script.library(binDir), Long.toString(limit.toSeconds())));
            for (int length = 0; next < scripts.size() && length < ARGUMENT_CHARS; next++) {
                arguments.add(scripts.get(next).text());
                length += scripts.get(next).text().length();
            }
            program.append(Script.of("batch", arguments).text());
        }
    }
}
