package provision.inventory;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;

/** Finds the files of an inventory as Ansible does, and tells their formats apart. */
final class SourceFiles {
    private static final List<String> VARIABLE_ENDINGS = List.of("", ".yml", ".yaml", ".json");
    private static final Pattern NO_SOURCE =
            Pattern.compile("group_vars|host_vars|vars_plugins|.*\\.(pyc|pyo|swp|bak|rpm|md|txt|rst|orig|cfg|retry)");
    private static final Pattern INI_LINE =
            Pattern.compile("\\[[\\w.:-]+\\]\\s*([#;].*)?|[^\\s{]*[^\\s:]\\s+\\w+=.*|;.*");
    private static final int MAX_FOLDER_DEPTH = 20;

    private SourceFiles() {}

    /** The file itself, or a folder's inventory files in the order of their names. */
    static List<Path> inventories(Path source) {
        return walk(
                source,
                file -> !NO_SOURCE.matcher(String.valueOf(file.getFileName())).matches(),
                0);
    }

    /** The files for one host or group: only the first that exists of NAME, NAME.yml, NAME.yaml and NAME.json. */
    static List<Path> variables(Map<String, Path> folder, String name) {
        for (String ending : VARIABLE_ENDINGS) {
            Path path = folder.get(name + ending);
            if (path != null) {
                return walk(path, file -> VARIABLE_ENDINGS.contains(ending(file)), 0);
            }
        }
        return List.of();
    }

    /** A folder's entries by name, without hidden files and editors' backups; none if it is no folder. */
    static Map<String, Path> list(Path folder) {
        Map<String, Path> entries = new TreeMap<>();
        if (Files.isDirectory(folder)) {
            try (Stream<Path> paths = Files.list(folder)) {
                paths.forEach(path -> entries.put(String.valueOf(path.getFileName()), path));
            } catch (IOException e) {
                throw TextFile.unreadable(folder, e);
            }
        }
        entries.keySet().removeIf(name -> name.startsWith(".") || name.endsWith("~"));
        return entries;
    }

    static void readInventory(Path file, GroupTree tree, Problems problems, Vault vault) {
        String text = vault.read(file);
        String firstLine = text.lines()
                .map(String::strip)
                .filter(line -> !line.isEmpty() && !line.startsWith("#"))
                .findFirst()
                .orElse("");
        if (ending(file).equals(".ini") || INI_LINE.matcher(firstLine).matches()) {
            throw new Failure(
                    Finding.error("inventory-format", "the inventory is in INI format, which is not supported")
                            .seen("only YAML and JSON inventories are read")
                            .from(new Origin(file.toString(), TextFile.lineAt(text, text.indexOf(firstLine)), ""))
                            .fix("convert it: ansible-inventory -i " + file + " --list --yaml --export > hosts.yaml"));
        }
        new YamlInventory(tree, problems).read(YamlFile.parse(file.toString(), text));
    }

    static Map<String, Variable> readVariables(Path file, Vault vault) {
        return variablesIn(YamlFile.parse(file.toString(), vault.read(file)));
    }

    static Map<String, Variable> variablesIn(Value document) {
        if (document instanceof Value.Mapping map) {
            return Variable.in(map);
        }
        if (document.isNull()) {
            return Map.of();
        }
        throw new Failure(Finding.error("inventory-structure", "variables must be a map")
                .seen(document.kind())
                .from(document.origin())
                .fix("write each variable as \"name: value\", with a space after the colon"));
    }

    private static List<Path> walk(Path path, Predicate<Path> wanted, int depth) {
        if (!Files.isDirectory(path)) {
            return List.of(path);
        }
        if (depth > MAX_FOLDER_DEPTH) {
            throw TextFile.unreadable(path, new IOException("folders nest too deeply, or a link leads in a circle"));
        }
        return list(path).values().stream()
                .filter(wanted)
                .flatMap(entry -> walk(entry, wanted, depth + 1).stream())
                .toList();
    }

    private static String ending(Path file) {
        String name = String.valueOf(file.getFileName());
        return name.contains(".") ? name.substring(name.lastIndexOf('.')) : "";
    }
}
