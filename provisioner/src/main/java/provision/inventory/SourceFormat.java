package provision.inventory;

import java.nio.file.Path;
import java.util.regex.Pattern;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;

/** Tells what an inventory file holds from its first line, since many have no extension or a misleading one. */
enum SourceFormat {
    EMPTY,
    INI,
    YAML;

    private static final Pattern SURELY_INI =
            Pattern.compile("\\[[\\w.:-]++\\]\\s*+([#;].*)?|[^\\s{]*[^\\s:]\\s++\\w++=.*|;.*");
    private static final Pattern SURELY_YAML =
            Pattern.compile("---.*|[{%&!`].*|//.*|-\\s.*|\\[\\s*+([{\"].*)?|[^\\s=]*:(\\h.*)?|[^\\s=]++\\s++:.*");
    private static final Pattern YAML_NAME = Pattern.compile("(?i).*\\.(ya?ml|json)");

    /** Refuses the sources that only Ansible itself can read. */
    static SourceFormat of(Path file, String text) {
        String name = String.valueOf(file.getFileName());
        if (text.startsWith("#!/") || text.startsWith("#! /") || name.endsWith(".sh") || name.endsWith(".py")) {
            throw onlyAnsible(file, "the inventory is a script, and scripts are never run", "a #! line, .sh or .py");
        }
        if (name.endsWith(".toml")) {
            throw onlyAnsible(file, "TOML inventories are not supported", "the name ends in .toml");
        }
        String first = text.lines()
                .map(String::strip)
                .filter(line -> !line.isEmpty() && !line.startsWith("#"))
                .findFirst()
                .orElse("");
        if (first.isEmpty()) {
            return EMPTY;
        }
        if (SURELY_INI.matcher(first).matches() && !first.startsWith("---")) {
            return INI;
        }
        return SURELY_YAML.matcher(first).matches() || YAML_NAME.matcher(name).matches() ? YAML : INI;
    }

    private static Failure onlyAnsible(Path file, String message, String seen) {
        return new Failure(Finding.error("inventory-format", message)
                .seen(seen)
                .from(new Origin(file.toString(), 1, ""))
                .fix("save its hosts with: ansible-inventory -i " + file + " --list --yaml > hosts.yaml"));
    }
}
