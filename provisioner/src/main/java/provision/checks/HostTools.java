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
                .filter(tool -> !(host.node().mending().installPackages() && tool.installable(host)))
                .toList();
        if (missing.isEmpty()) {
            return List.of();
        }
        Severity severity = missing.stream().anyMatch(tool -> tool.vital(host)) ? Severity.ERROR : Severity.WARNING;
        Map<String, String> byUser = missing.stream()
                .collect(Collectors.groupingBy(
                        Tools.Tool::user,
                        LinkedHashMap::new,
                        Collectors.mapping(Tools.Tool::name, Collectors.joining(", "))));
        return List.of(Finding.of("tool-missing", severity, "the host lacks tools that the cluster needs")
                .seen(byUser.entrySet().stream()
                        .map(entry -> "not found: " + entry.getValue() + " (for " + entry.getKey() + ")")
                        .collect(Collectors.joining("\n")))
                .fix(cure(host, missing)));
    }

    /** How this host gets them. */
    static String cure(Machine host, List<Tools.Tool> missing) {
        String packager = host.facts().packager();
        if (packager.isEmpty()) {
            return host.facts().readOnlyUsr()
                    ? "add them to the host's image, with a system extension, rpm-ostree or transactional-update, and reboot;"
                            + " install_packages cannot, as /usr is read-only"
                    : "install them with the host's own package manager; install_packages cannot, as the host has none of"
                            + " apt-get, dnf, yum and zypper";
        }
        return (missing.stream().allMatch(tool -> tool.installable(host)) ? "set install_packages: true, or " : "")
                + "run on the host: " + packager + " install " + String.join(" ", Tools.packages(missing, packager));
    }
}
