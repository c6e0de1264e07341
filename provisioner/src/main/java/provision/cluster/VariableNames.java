package provision.cluster;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;
import provision.diagnostic.Spelling;
import provision.inventory.Inventory;
import provision.inventory.Variable;

/** Finds the names that look like a slip for a variable that we read. */
final class VariableNames {
    private static final List<String> READ = VariableTable.ROWS.stream()
            .filter(Row::honoured)
            .flatMap(row -> row.spellings().stream())
            .filter(name -> name.equals(name.toLowerCase(Locale.ROOT)))
            .toList();

    private VariableNames() {}

    static List<Finding> nearMisses(List<Inventory.Host> hosts) {
        Map<String, Optional<String>> verdicts = new HashMap<>();
        Set<Finding> findings = new LinkedHashSet<>();
        for (Inventory.Host host : hosts) {
            host.variables()
                    .forEach((name, variable) -> verdicts.computeIfAbsent(name, VariableNames::meant)
                            .ifPresent(meant -> findings.add(nearMiss(variable, meant))));
        }
        return List.copyOf(findings);
    }

    private static Finding nearMiss(Variable variable, String meant) {
        String shown = Setting.shown(variable.name());
        Origin origin = new Origin(variable.origin().file(), variable.origin().line(), shown);
        if (shown.equals(meant + "...")) {
            return Finding.error("variable-invalid", meant + " runs on into its value")
                    .seen("YAML reads the name and the value as one key")
                    .from(origin)
                    .fix("write \"" + meant + ": value\", with a colon and a space");
        }
        return Finding.warning("variable-misspelt", shown + " is ignored, and looks like " + meant)
                .from(origin)
                .fix("rename it to " + meant + ", unless it belongs to another tool");
    }

    static Optional<String> meant(String name) {
        if (VariableTable.find(name).isPresent()) {
            return Optional.empty();
        }
        String word =
                name.replaceFirst("(?s)[\\s:=].*", "").toLowerCase(Locale.ROOT).replace('-', '_');
        if (READ.contains(word)) {
            return Optional.of(word);
        }
        // Short names are close to many unrelated ones.
        int allowed = word.length() < 7 ? 0 : word.length() < 14 ? 1 : 2;
        return VariableTable.ROWS.stream()
                .filter(row -> row.texts("slips").contains(word))
                .map(Row::name)
                .findFirst()
                .or(() -> Spelling.nearest(word, READ).filter(near -> Spelling.distance(word, near) <= allowed));
    }
}
