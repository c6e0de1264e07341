package provision.checks;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import provision.components.Tools;
import provision.diagnostic.Finding;
import provision.diagnostic.Severity;
import provision.host.Observations;
import provision.plan.Check;
import provision.plan.Machine;
import provision.plan.Site;

/** The host has the programs that its roles call, or {@code prepare} will install them. */
final class HostTools implements Check {
    @Override
    public List<Finding> judge(Site site, Machine host, Observations seen) {
        List<Tools.Tool> missing = Tools.needed(site, host).stream()
                .filter(tool -> host.facts().missingTools().contains(tool.name()))
                .toList();
        String packager = host.facts().packager();
        if (missing.isEmpty() || (host.node().mending().installPackages() && !packager.isEmpty())) {
            return List.of();
        }
        String packages = String.join(" ", Tools.packages(missing, packager));
        Severity severity = missing.stream().anyMatch(Tools.Tool::vital) ? Severity.ERROR : Severity.WARNING;
        Map<String, String> byUser = missing.stream()
                .collect(Collectors.groupingBy(
                        Tools.Tool::user,
                        LinkedHashMap::new,
                        Collectors.mapping(Tools.Tool::name, Collectors.joining(", "))));
        return List.of(Finding.of("tool-missing", severity, "the host lacks tools that the cluster needs")
                .seen(byUser.entrySet().stream()
                        .map(entry -> "not found: " + entry.getValue() + " (for " + entry.getKey() + ")")
                        .collect(Collectors.joining("\n")))
                .fix(
                        packager.isEmpty()
                                ? "install these (Debian's names): " + packages
                                        + "; install_packages cannot, as the host has none of apt-get, dnf and yum"
                                : "set install_packages: true, or run on the host: " + packager + " install "
                                        + packages));
    }
}
