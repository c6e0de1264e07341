package provision.inventory;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The {@code group_vars} or the {@code host_vars} in each of some folders. A later folder wins. */
final class VariableFolder {
    private final List<Map<String, Path>> listings = new ArrayList<>();
    private final Map<Path, Map<String, Variable>> loaded = new HashMap<>();
    private final Problems problems;
    private final Vault vault;

    VariableFolder(List<Path> bases, String name, Problems problems, Vault vault) {
        this.vault = vault;
        this.problems = problems;
        for (Path base : bases) {
            problems.attempt(() -> listings.add(SourceFiles.list(base.resolve(name))));
        }
    }

    /** The owners come weakest first, but any of them beside a later source beats all beside an earlier one. */
    Map<String, Variable> of(List<String> owners) {
        Map<String, Variable> variables = new LinkedHashMap<>();
        for (Map<String, Path> listing : listings) {
            for (String owner : owners) {
                SourceFiles.variables(listing, owner)
                        .ifPresent(path -> variables.putAll(loaded.computeIfAbsent(path, this::load)));
            }
        }
        return variables;
    }

    private Map<String, Variable> load(Path path) {
        Map<String, Variable> variables = new LinkedHashMap<>();
        problems.attempt(() -> SourceFiles.variableFiles(path)
                .forEach(file -> problems.attempt(() -> variables.putAll(SourceFiles.readVariables(file, vault)))));
        return variables;
    }
}
