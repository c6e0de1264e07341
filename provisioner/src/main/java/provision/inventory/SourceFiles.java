package provision.inventory;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;

/** Finds the files of an inventory as Ansible does, and tells their formats apart. */
final class SourceFiles {
    private static final List<String> VARIABLE_ENDINGS = List.of("", ".yml", ".yaml", ".json");
    /** What Ansible passes over, and what Kubespray keeps beside its inventory. */
    private static final Pattern NO_SOURCE =
            Pattern.compile("group_vars|host_vars|vars_plugins|artifacts|credentials|patches"
                    + "|.*\\.(pyc|pyo|swp|bak|rpm|md|txt|rst|orig|cfg|retry|creds|gpg)");

    private static final int MAX_FOLDER_DEPTH = 20;

    private SourceFiles() {}

    /** Such as {@code -i a,b,}. */
    static boolean isHostList(Path source) {
        return source.toString().contains(",") && !source.toString().contains("/") && !Files.exists(source);
    }

    /** The file itself, or a folder's inventory files in the order of their names. */
    static List<Path> inventories(Path source) {
        return walk(
                source,
                file -> !NO_SOURCE.matcher(String.valueOf(file.getFileName())).matches(),
                0);
    }

    /** The file or folder of one host or group: only the first of NAME, NAME.yml, NAME.yaml and NAME.json. */
    static Optional<Path> variables(Map<String, Path> folder, String name) {
        return VARIABLE_ENDINGS.stream()
                .flatMap(ending -> Stream.ofNullable(folder.get(name + ending)))
                .findFirst();
    }

    static List<Path> variableFiles(Path path) {
        return walk(path, file -> VARIABLE_ENDINGS.contains(ending(file)), 0);
    }

    /** A folder's entries by name, without hidden files and editors' backups; none if it is no folder. */
    static Map<String, Path> list(Path folder) {
        Map<String, Path> entries = new TreeMap<>();
        if (Files.isDirectory(folder)) {
            try (Stream<Path> paths = Files.list(folder)) {
                paths.forEach(path -> entries.put(String.valueOf(path.getFileName()), path));
            } catch (IOException e) {
                throw InputFile.unreadable(folder, e);
            }
        }
        entries.keySet().removeIf(name -> name.startsWith(".") || name.endsWith("~"));
        return entries;
    }

    static void readInventory(Path file, GroupTree tree, Problems problems, Vault vault) {
        String text = vault.read(file);
        switch (SourceFormat.of(file, text)) {
            case INI -> new IniInventory(file.toString(), tree, problems).read(text);
            case YAML -> new YamlInventory(tree, problems).read(YamlFile.parse(file.toString(), text));
            case EMPTY -> {
                // A placeholder beside other sources is harmless, and Inventory refuses one that stands alone.
            }
        }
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
            throw InputFile.unreadable(path, new IOException("folders nest too deeply, or a link leads in a circle"));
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
