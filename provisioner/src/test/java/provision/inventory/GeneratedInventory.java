package provision.inventory;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A random inventory: one or two sources in INI, YAML or JSON, with variable files beside them. */
final class GeneratedInventory {
    private static final List<String> GROUPS =
            List.of("k8s_cluster", "rack-1", "etcd", "kube_control_plane", "Zone", "kube_node", "masters", "büro");
    private static final List<String> HOSTS = List.of(
            "n1",
            "n2",
            "n[1:3]",
            "n[08:10]",
            "w-[a:c]",
            "w-b:2222",
            "r[1:2]-[0:4:2]",
            "198.51.100.[7:8]",
            "n2:22",
            "db.lab.example",
            "2001:db8::2",
            "[2001:db8::1]:2200",
            "n[2:4]:2022");
    private static final List<String> NAMES = List.of("a", "b", "c", "ip", "ansible_user", "ansible_port");
    private static final List<String> PYTHON =
            """
            1|-7|+3|0|00|010|0x1F|0o17|0b11|1_000|1.30|1.|.5|1e3|1.34.3|v1.34.3|10.0.0.1|10.0.0.0/8|True|False|true|yes|None|\
            |café|two words|'single'|"double"|"1"|'a' "b"|'it\\'s'|"tab\\there"|r'a\\b'|'\\x41\\u00e9\\101'|'\\d'|'open|\
            [1, 'a', [True]]|[]|[a, b]|[1,]|[1 2]|(1, 2)|(1)|()|1,2|a,b|{'k': 'v', "n": [1.5, None]}|{}|{k: v}|\
            {"t": true}|{{ other }}|"{{ other }}"|a=b|a#b|5 # note|x # note|a;b|-o Port=22|c:\\dir|$HOME|50%""".lines().flatMap(line -> Arrays.stream(line.split("\\|", -1))).toList();
    private static final List<String> YAML =
            """
            1|-7|010|0x1F|0b11|1_000|1:30|1.30|1e3|1.5e+3|-.5|1.34.3|v1.34.3|10.0.0.1|yes|No|on|True|y|~|null||café|\
            two words|'1'|"a\\tb"|[1, a, [off]]|[]|{k: v, n: [1.5, ~]}|{<<: {k: 1, m: 2}, k: 3}|"{{ other }}"|\
            !unsafe '{{ x }}'|2024-01-31|x # note|a#b""".lines().flatMap(line -> Arrays.stream(line.split("\\|", -1))).toList();
    private static final List<String> JSON =
            List.of("1", "1.30", "1e3", "true", "null", "\"yes\"", "\"a\\/\\u00e9\"", "[1, {\"k\": []}]");

    private final Map<String, String> files = new TreeMap<>();
    private final List<String> sources = new ArrayList<>();
    private final Random random;

    GeneratedInventory(Random random) {
        this.random = random;
        for (String name : random.nextInt(3) == 0 ? List.of("one", "two") : List.of("one")) {
            int format = random.nextInt(6);
            String ending = format < 3 ? ".ini" : format < 5 ? ".yml" : ".json";
            String source = name + "/hosts" + (random.nextBoolean() ? ending : "");
            String text = format < 3 ? ini() : mapped(format == 5);
            files.put(source, random.nextInt(4) == 0 ? text.replace("\n", "\r\n") : text);
            // Before 2.19, Ansible passes over the .ini files of a folder.
            sources.add(source.endsWith(".ini") || random.nextBoolean() ? source : name);
            some(Stream.concat(GROUPS.stream(), Stream.of("all", "ungrouped")).toList(), 3)
                    .forEach(group -> variableFile(name + "/group_vars/" + group));
            some(List.of("n1", "n2", "w-b"), 2).forEach(host -> variableFile(name + "/host_vars/" + host));
        }
    }

    /** Returns the arguments of {@code -i}. */
    List<Path> writeTo(Path folder) throws IOException {
        for (Map.Entry<String, String> file : files.entrySet()) {
            Path path = folder.resolve(file.getKey());
            Files.createDirectories(path.getParent());
            Files.writeString(path, file.getValue());
        }
        return sources.stream().map(folder::resolve).toList();
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder("-i " + sources + "\n");
        files.forEach((name, content) -> text.append("==> " + name + "\n" + content + "\n"));
        return text.toString();
    }

    private String ini() {
        List<String> groups = groups();
        List<String> sections = new ArrayList<>();
        for (String group : groups) {
            sections.add("[" + group + "]" + pick(List.of("", "  # note")) + "\n" + hostLines());
            List<String> children = children(group, groups);
            if (!children.isEmpty()) {
                sections.add("[" + group + ":children]\n" + String.join(pick(List.of("\n", " # note\n")), children));
            }
            if (random.nextBoolean()) {
                StringBuilder vars = new StringBuilder("[" + group + ":vars]\n" + priority("=", "\n"));
                some(NAMES, 3).forEach(name -> vars.append(name + pick(List.of("=", " = ")) + pick(PYTHON) + "\n"));
                sections.add(vars.toString());
            }
        }
        Collections.shuffle(sections, random);
        return hostLines() + String.join(pick(List.of("\n", "\n\n; note\n", "\n  # note\n")), sections);
    }

    private String hostLines() {
        StringBuilder lines = new StringBuilder();
        for (String host : some(HOSTS, 3)) {
            lines.append(pick(List.of("", "  ", "\t")) + host);
            some(NAMES, 3).forEach(name -> lines.append(pick(List.of(" ", "\t", "   ")) + name + "=" + word()));
            lines.append(pick(List.of("\n", " # a=1\n")));
        }
        return lines.toString();
    }

    private String word() {
        String value = pick(PYTHON);
        return switch (random.nextInt(3)) {
            case 0 -> "'" + value.replace("'", "'\\''") + "'";
            case 1 -> '"' + value.replaceAll("[\"\\\\]", "\\\\$0") + '"';
            default -> value.replaceAll("[ '\"\\\\]", "\\\\$0");
        };
    }

    private String mapped(boolean json) {
        List<String> groups = groups();
        Map<String, Object> top = new LinkedHashMap<>();
        groups.forEach(group -> top.put(group, group(group, groups, json)));
        return json ? json(top) : yaml(top, "");
    }

    private Map<String, Object> group(String name, List<String> groups, boolean json) {
        Map<String, Object> hosts = new LinkedHashMap<>();
        some(HOSTS, 3).forEach(host -> hosts.put(host, variables(json)));
        Map<String, Object> children = new LinkedHashMap<>();
        children(name, groups)
                .forEach(child -> children.put(child, random.nextBoolean() ? Map.of() : group(child, groups, json)));
        Map<String, Object> vars = variables(json);
        if (random.nextInt(4) == 0) {
            vars.put("ansible_group_priority", "" + random.nextInt(4));
        }
        Map<String, Object> sections = Map.of("hosts", hosts, "children", children, "vars", vars);
        List<String> order = new ArrayList<>(List.of("hosts", "children", "vars"));
        Collections.shuffle(order, random);
        Map<String, Object> group = new LinkedHashMap<>();
        order.forEach(section -> group.put(section, sections.get(section)));
        return group;
    }

    private Map<String, Object> variables(boolean json) {
        Map<String, Object> variables = new LinkedHashMap<>();
        some(NAMES, 3).forEach(name -> variables.put(name, pick(json ? JSON : YAML)));
        return variables;
    }

    private void variableFile(String stem) {
        // A path with an accent depends on the locale.
        if (!stem.contains("ü")) {
            String ending = pick(List.of("", ".yml", ".yaml", ".json", "/main.yml"));
            files.put(stem + ending, ending.equals(".json") ? json(variables(true)) : yaml(variables(false), ""));
        }
    }

    private static String yaml(Map<?, ?> map, String indent) {
        StringBuilder text = new StringBuilder();
        map.forEach((key, value) -> text.append(indent + (key.toString().startsWith("[") ? "'" + key + "'" : key))
                .append(value instanceof Map<?, ?> inner ? ":\n" + yaml(inner, indent + "  ") : ": " + value + "\n"));
        return text.toString();
    }

    private static String json(Object value) {
        return value instanceof Map<?, ?> map
                ? map.entrySet().stream()
                        .map(entry -> "\"" + entry.getKey() + "\": " + json(entry.getValue()))
                        .collect(Collectors.joining(",\n\t", "{", "}"))
                : value.toString();
    }

    private List<String> groups() {
        List<String> groups = new ArrayList<>(some(GROUPS, 5));
        if (groups.isEmpty() || random.nextBoolean()) {
            groups.add(random.nextInt(groups.size() + 1), "all");
        }
        return groups;
    }

    /** Only groups that come later in one fixed order, so that no cycle forms, even across sources. */
    private List<String> children(String parent, List<String> groups) {
        return some(
                groups.stream()
                        .filter(group -> GROUPS.indexOf(group) > GROUPS.indexOf(parent))
                        .toList(),
                2);
    }

    private String priority(String separator, String end) {
        return random.nextInt(3) == 0 ? "ansible_group_priority" + separator + random.nextInt(4) + end : "";
    }

    private List<String> some(List<String> choices, int most) {
        List<String> shuffled = new ArrayList<>(choices);
        Collections.shuffle(shuffled, random);
        return shuffled.subList(0, random.nextInt(Math.min(most, choices.size()) + 1));
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
