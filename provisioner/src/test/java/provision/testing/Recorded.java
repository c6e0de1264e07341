package provision.testing;

import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import provision.diagnostic.Finding;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.plan.Check;
import provision.plan.Expectation;
import provision.plan.Machine;
import provision.plan.Site;
import provision.plan.TextFile;
import provision.ssh.Output;

/** Answers to probes, as a host gave them. A probe is picked by words in its arguments, or by its script's name. */
public final class Recorded {
    private final Map<String, Output> answers = new LinkedHashMap<>();
    private Output otherwise = new Output(1, "", "not recorded");

    public static Recorded answers() {
        return new Recorded();
    }

    public Recorded present(String probe, String stdout) {
        answers.put(probe, new Output(0, stdout, ""));
        return this;
    }

    public Recorded file(String path, String content) {
        return present(
                path,
                "600 0\n" + TextFile.sha256(content) + "\n"
                        + Base64.getEncoder().encodeToString(content.getBytes(StandardCharsets.UTF_8)));
    }

    public Recorded absent(String probe) {
        answers.put(probe, new Output(66, "", ""));
        return this;
    }

    public Recorded unknown(String probe, String stderr) {
        answers.put(probe, new Output(1, "", stderr));
        return this;
    }

    /** What is not recorded is absent, where it would otherwise be unknown. */
    public Recorded elseAbsent() {
        otherwise = new Output(66, "", "");
        return this;
    }

    public Observations to(List<? extends Probe<?>> probes) {
        Map<Script, Output> outputs = new HashMap<>();
        probes.forEach(probe -> outputs.put(
                probe.script(),
                answers.entrySet().stream()
                        .filter(answer -> picks(answer.getKey(), probe.script()))
                        .map(Map.Entry::getValue)
                        .findFirst()
                        .orElse(otherwise)));
        return new Observations(outputs);
    }

    public List<Finding> judgedBy(Expectation expectation) {
        return expectation.judge().apply(to(expectation.probes()));
    }

    public List<Finding> judgedBy(Check check, Site site, String host) {
        Machine machine = site.machines().get(host);
        return check.judge(site, machine, to(check.probes(site, machine)));
    }

    private static boolean picks(String probe, Script script) {
        if (probe.endsWith(".sh")) {
            return script.text().endsWith(Script.source(probe.substring(0, probe.length() - 3)));
        }
        return script.text()
                .substring(0, script.text().lastIndexOf("\n#!/bin/sh"))
                .contains(probe);
    }
}
