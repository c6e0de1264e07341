package provision.ssh;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import provision.diagnostic.Origin;

/**
 * Which options a set of ssh_config files mention, whatever the host. That tells whether ssh must be asked at all, and
 * where a setting was written.
 */
final class ConfigFiles {
    /** OpenSSH's own limit. */
    private static final int DEEPEST = 16;

    private static final Pattern LINE = Pattern.compile("\\s*(\\w+)[\\s=]+(.*)");

    private final Path home;
    private final Set<Path> seen = new HashSet<>();
    private final Map<String, List<Origin>> mentions = new LinkedHashMap<>();
    private final Map<String, String> firstValues = new HashMap<>();

    ConfigFiles(Path home) {
        this.home = home;
    }

    /** Adds a file and those that it includes, whose relative names start at the folder. */
    ConfigFiles read(Path file, Path folder) {
        read(file, folder, 0);
        return this;
    }

    private void read(Path file, Path folder, int depth) {
        if (depth > DEEPEST || !Files.isRegularFile(file) || !seen.add(file)) {
            return;
        }
        List<String> lines;
        try {
            lines = new String(Files.readAllBytes(file), StandardCharsets.UTF_8)
                    .lines()
                    .toList();
        } catch (IOException e) {
            // ssh passes over a default file that it cannot read, too.
            return;
        }
        for (int i = 0; i < lines.size(); i++) {
            Matcher line = LINE.matcher(lines.get(i));
            if (!line.matches()) {
                continue;
            }
            String name = line.group(1).toLowerCase(Locale.ROOT);
            Origin origin = new Origin(file.toString(), i + 1, line.group(1));
            if (!name.equals("include") || !include(line.group(2), folder, depth)) {
                mentions.computeIfAbsent(name, key -> new ArrayList<>()).add(origin);
                firstValues.putIfAbsent(name, line.group(2).strip());
            }
        }
    }

    /** False if only ssh can tell which files are meant. */
    private boolean include(String patterns, Path folder, int depth) {
        Optional<List<String>> words = ShellWords.split(patterns);
        try {
            for (String pattern : words.orElse(List.of())) {
                Path path = pattern.startsWith("~/") ? home.resolve(pattern.substring(2)) : folder.resolve(pattern);
                Path parent = path.getParent();
                if (parent == null || pattern.matches("~[^/].*|.*[%$].*|.*[*?\\[].*/.*")) {
                    return false;
                }
                if (Files.isDirectory(parent)) {
                    try (DirectoryStream<Path> files =
                            Files.newDirectoryStream(parent, String.valueOf(path.getFileName()))) {
                        files.forEach(file -> read(file, folder, depth + 1));
                    }
                }
            }
            return words.isPresent();
        } catch (IOException | IllegalArgumentException e) {
            return false;
        }
    }

    /** The first line with one of these options, or with an Include that could not be followed. */
    Optional<Origin> firstOf(Set<String> names) {
        return mentions.entrySet().stream()
                .filter(entry ->
                        names.contains(entry.getKey()) || entry.getKey().equals("include"))
                .map(entry -> entry.getValue().get(0))
                .findFirst();
    }

    Optional<String> firstValue(String name) {
        return Optional.ofNullable(firstValues.get(name));
    }

    /** Without a line where several set the option, because ssh does not say which one applied. */
    Optional<Origin> origin(String name) {
        List<Origin> all = mentions.getOrDefault(name, List.of());
        return all.stream()
                .findFirst()
                .map(first -> all.size() == 1 ? first : new Origin(first.file(), 0, first.variable()));
    }
}
