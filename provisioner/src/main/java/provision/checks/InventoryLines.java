package provision.checks;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import provision.diagnostic.Finding;
import provision.host.Observations;
import provision.plan.Check;
import provision.plan.Machine;
import provision.plan.Site;

/** Gathers the inventory lines that other checks' fixes name, where one edit cures several findings. */
record InventoryLines(List<Check> checks) implements Check {
    private static final List<String> LINES = List.of(
            "install_packages: true",
            "manage_firewall: true",
            "preinstall_selinux_state: permissive",
            "bin_dir: /opt/bin");

    @Override
    public List<Finding> judgeTogether(Site site, Map<String, Observations> seen) {
        List<Finding> findings = new ArrayList<>();
        for (Machine host : site.targeted()) {
            Observations answers = seen.get(host.name());
            if (answers != null) {
                checks.forEach(check -> check.judge(site, host, answers).forEach(findings::add));
            }
        }
        List<String> lines = LINES.stream()
                .filter(line -> !curedBy(line, findings).isEmpty())
                .toList();
        if (lines.size() < 2) {
            return List.of();
        }
        return List.of(Finding.info(
                        "inventory-lines", lines.size() + " lines in the inventory fix several of these findings")
                .seen(lines.stream()
                        .map(line -> line.substring(0, line.indexOf(':')) + " is for "
                                + String.join(", ", curedBy(line, findings)))
                        .collect(Collectors.joining("\n")))
                .fix("add to the vars of all, or of those hosts' group:\n" + String.join("\n", lines)));
    }

    /** The ids. */
    private static Set<String> curedBy(String line, List<Finding> findings) {
        return findings.stream()
                .filter(finding -> finding.fix().contains("set " + line))
                .map(Finding::id)
                .collect(Collectors.toCollection(TreeSet::new));
    }
}
