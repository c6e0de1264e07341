package provision.stages;

import java.util.ArrayList;
import java.util.List;
import provision.components.Tools;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.plan.Change;
import provision.plan.Resource;

/** The tools that the host needs, from its own package sources. Only those that it lacks are asked for. */
record Packages(String packager, List<Tools.Tool> tools) implements Resource {
    @Override
    public String name() {
        return "the host's set of tools";
    }

    @Override
    public List<Probe<?>> probes() {
        return List.of(probe());
    }

    private Probe<List<String>> probe() {
        return Probe.of(
                Script.of("missing-tools", tools.stream().map(Tools.Tool::name).toList()),
                text -> text.lines().toList());
    }

    @Override
    public List<Change> compare(Observations seen) {
        List<String> missing = seen.known(probe(), name()).orElse(List.of());
        // Preflight has said what a host with no known package manager lacks.
        if (missing.isEmpty() || packager.isEmpty()) {
            return List.of();
        }
        List<String> packages = Tools.packages(
                tools.stream().filter(tool -> missing.contains(tool.name())).toList(), packager);
        List<String> arguments = new ArrayList<>(List.of(packager, String.join(" ", missing)));
        arguments.addAll(packages);
        return List.of(Change.of(
                "install " + String.join(", ", packages) + " with " + packager,
                Script.of("install-packages", arguments)));
    }
}
