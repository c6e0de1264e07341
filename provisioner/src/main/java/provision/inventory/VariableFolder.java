package provision.inventory;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The {@code group_vars} or the {@code host_vars} beside every source. A later source wins. */
final class VariableFolder {
    private final List<Map<String, Path>> listings = new ArrayList<>();
    private final Map<String, Map<String, Variable>> loaded = new HashMap<>();
    private final Problems problems;
    private final Vault vault;

    VariableFolder(List<Path> sources, String name, Problems problems, Vault vault) {
        this.vault = vault;
        this.problems = problems;
        for (Path source : sources) {
            Path folder = Files.isDirectory(source) ? source.resolve(name) : source.resolveSibling(name);
            problems.attempt(() -> listings.add(SourceFiles.list(folder)));
        }
    }

    Map<String, Variable> of(String owner) {
        return loaded.computeIfAbsent(owner, this::load);
    }

    private Map<String, Variable> load(String owner) {
        Map<String, Variable> variables = new LinkedHashMap<>();
        for (Map<String, Path> listing : listings) {
            problems.attempt(() -> SourceFiles.variables(listing, owner)
                    .forEach(file -> problems.attempt(() -> variables.putAll(SourceFiles.readVariables(file, vault)))));
        }
        return variables;
    }
}
