package provision.stages;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import provision.components.Kernel;
import provision.components.Tools;
import provision.host.Probe;
import provision.host.Script;
import provision.plan.Change;
import provision.plan.Machine;
import provision.plan.Resource;
import provision.plan.Site;

/**
 * What the host needs from its own package sources. Only what it lacks is asked for. */
final class Packages {
    private Packages() {}

    static Resource ofTools(Site site, Machine host) {
        List<Tools.Tool> tools = Tools.needed(site, host);
        Script script =
                Script.of("missing-tools", tools.stream().map(Tools.Tool::name).toList());
        return of(
                "the host's set of tools",
                host,
                tools,
                Probe.of(script, text -> text.lines().toList()));
    }

    static Resource ofModules(Site site, Machine host) {
        List<String> modules = Kernel.allModules(site, host);
        return of(
                "the kernel's set of modules",
                host,
                modules.stream()
                        .flatMap(module -> Kernel.packaged(site, host, module).stream())
                        .toList(),
                // Without its folder of modules the kernel is one that no package adds to.
                Probe.of(
                        Script.of("modules", modules),
                        text -> text.startsWith("tree missing")
                                ? List.of()
                                : text.lines()
                                        .filter(line -> line.matches("\\S+ missing.*"))
                                        .map(line -> "module:" + line.substring(0, line.indexOf(' ')))
                                        .toList()));
    }

    /** @param lacking answers with names of the tools */
    private static Resource of(String name, Machine host, List<Tools.Tool> tools, Probe<List<String>> lacking) {
        return Resource.of(name, lacking, names -> install(host, tools, names.orElse(List.of())));
    }

    private static List<Change> install(Machine host, List<Tools.Tool> tools, List<String> names) {
        // Preflight has named what cannot be installed.
        List<Tools.Tool> missing = tools.stream()
                .filter(tool -> names.contains(tool.name()) && tool.installable(host))
                .toList();
        if (missing.isEmpty()) {
            return List.of();
        }
        String packager = host.facts().packager();
        List<String> packages = Tools.packages(missing, packager);
        List<String> arguments = new ArrayList<>(
                List.of(packager, missing.stream().map(Tools.Tool::name).collect(Collectors.joining(" "))));
        arguments.addAll(packages);
        return List.of(Change.of(
                "install " + String.join(", ", packages) + " with " + packager,
                Script.of("install-packages", arguments)));
    }
}
