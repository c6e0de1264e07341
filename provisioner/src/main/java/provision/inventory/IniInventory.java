package provision.inventory;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;
import provision.diagnostic.Spelling;

/** Reads Ansible's INI format into a tree. No finding quotes a value, since it may be a password. */
final class IniInventory {
    private static final Pattern SECTION = Pattern.compile("\\[([^:\\]\\s]++)(?::(\\w++))?]\\s*+(?:[#;].*)?");
    private static final Pattern BROKEN_SECTION = Pattern.compile("\\[[^\\]]*+(?:]\\s*+(?:[#;].*)?)?");
    private static final Pattern CHILD = Pattern.compile("([^:\\]\\s=]+?)(?:\\s++[#;].*)?");
    private static final Pattern MARGINS = Pattern.compile("^[\\h\\uFEFF]++|(?<!\\h)\\h++$");
    private static final List<String> KINDS = List.of("hosts", "children", "vars");

    private final String file;
    private final GroupTree tree;
    private final Problems problems;

    /** Groups that are used before they are declared, which must happen by the end of the file. */
    private final Map<String, List<Use>> awaited = new LinkedHashMap<>();

    private final Map<String, Assignment> sectionVariables = new HashMap<>();
    private String group = GroupTree.UNGROUPED;
    private String kind = "hosts";

    /** A line below [parent:children], or a [:vars] heading when there is no parent. */
    private record Use(@Nullable String parent, Origin origin) {}

    private record Assignment(String text, Origin origin) {}

    IniInventory(String file, GroupTree tree, Problems problems) {
        this.file = file;
        this.tree = tree;
        this.problems = problems;
    }

    void read(String text) {
        tree.iniFiles().add(file);
        Iterator<String> lines = text.lines().iterator();
        for (int number = 1; lines.hasNext() && !problems.isFull(); number++) {
            String line = MARGINS.matcher(lines.next()).replaceAll("");
            Origin origin = new Origin(file, number, "");
            if (!line.isEmpty() && !line.startsWith("#") && !line.startsWith(";")) {
                problems.attempt(() -> line(line, origin));
            }
        }
        awaited.forEach((name, uses) -> problems.add(undeclared(name, uses.get(0))));
    }

    private void line(String line, Origin origin) {
        Matcher section = SECTION.matcher(line);
        if (section.matches()) {
            section(section.group(1), Objects.requireNonNullElse(section.group(2), "hosts"), origin);
        } else if (BROKEN_SECTION.matcher(line).matches()) {
            // What follows is passed over: it would only be judged as the wrong kind of line.
            kind = "";
            throw syntax(
                    "a section heading is malformed",
                    line.contains("]") ? "it is empty, or holds a space or a stray colon" : "it has no closing ]",
                    "write it as [name], [name:vars] or [name:children]",
                    origin);
        } else if (kind.equals("hosts")) {
            host(line, origin);
        } else if (kind.equals("vars")) {
            variable(line, origin);
        } else if (kind.equals("children")) {
            child(line, origin);
        }
    }

    private void section(String name, String suffix, Origin origin) {
        group = name;
        kind = suffix;
        sectionVariables.clear();
        if (!KINDS.contains(suffix)) {
            throw syntax(
                    "the section [" + name + ":" + suffix + "] is of no known kind",
                    "after the colon comes vars or children",
                    Spelling.nearest(suffix, KINDS)
                            .map(meant -> "rename it to [" + name + ":" + meant + "]")
                            .orElse("write it as [name], [name:vars] or [name:children]"),
                    origin);
        }
        if (suffix.equals("vars") && !exists(name)) {
            await(name, new Use(null, origin));
        }
        tree.group(name, origin);
        if (!suffix.equals("vars")) {
            for (Use use : Objects.requireNonNullElse(awaited.remove(name), List.<Use>of())) {
                if (use.parent() != null) {
                    tree.child(use.parent(), name, use.origin());
                }
            }
        }
    }

    private void host(String line, Origin origin) {
        List<String> words = IniWords.split(line, origin);
        String entry = words.get(0);
        if (entry.equals("---") || (entry.endsWith(":") && !entry.endsWith("::"))) {
            throw syntax(
                    "a line of YAML stands in an INI inventory",
                    "a host's name cannot be --- or end in a colon",
                    "write the host as: node1 ansible_host=198.51.100.11",
                    origin);
        }
        if (entry.contains("=") || (words.size() > 1 && words.get(1).startsWith("="))) {
            throw syntax(
                    "a variable stands where a host is expected",
                    "the line starts with name=value",
                    "move it to the end of its host's line, or below [" + varsGroup() + ":vars]",
                    origin);
        }
        Map<String, Assignment> written = new HashMap<>();
        Map<String, Variable> variables = new LinkedHashMap<>();
        for (int i = 1; i < words.size(); i++) {
            String word = words.get(i);
            int equals = word.indexOf('=');
            if (equals < 1) {
                throw syntax(
                        "a host's line has a word that is not name=value",
                        "word " + (i + 1) + (equals < 0 ? " has no =" : " starts with ="),
                        word.startsWith(";")
                                ? "start a comment after a host with #"
                                : "list one host a line, put no spaces around =, and quote a value that has spaces",
                        origin);
            }
            assign(word.substring(0, equals), new Assignment(word.substring(equals + 1), origin), written, variables);
        }
        tree.hosts(group, HostRange.parse(entry, origin), variables, origin);
    }

    private void variable(String line, Origin origin) {
        int equals = line.indexOf('=');
        if (equals < 1) {
            throw syntax(
                    "a line below [" + group + ":vars] is not name=value",
                    equals < 0 ? "it has no =" : "it starts with =",
                    "write name=value on one line; a host belongs below [" + group + "]",
                    origin);
        }
        assign(
                MARGINS.matcher(line.substring(0, equals)).replaceAll(""),
                new Assignment(MARGINS.matcher(line.substring(equals + 1)).replaceAll(""), origin),
                sectionVariables,
                tree.group(group, origin).variables());
    }

    private void child(String line, Origin origin) {
        Matcher child = CHILD.matcher(line);
        if (!child.matches()) {
            throw syntax(
                    "a line below [" + group + ":children] is not a group's name",
                    "it holds a space, a colon, = or ]",
                    "list one group a line; a host belongs below [" + group + "]",
                    origin);
        }
        if (exists(child.group(1))) {
            tree.child(group, child.group(1), origin);
        } else {
            await(child.group(1), new Use(group, origin));
        }
    }

    private static void assign(
            String name, Assignment next, Map<String, Assignment> written, Map<String, Variable> variables) {
        Origin origin = next.origin();
        Assignment first = written.putIfAbsent(name, next);
        if (first != null && !first.text().equals(next.text())) {
            throw syntax(
                    YamlInventory.shown(name) + " is given two different values",
                    first.origin().equals(origin)
                            ? "twice on this line"
                            : "on lines " + first.origin().line() + " and " + origin.line(),
                    "keep one of them",
                    origin);
        }
        Origin place = new Origin(origin.file(), origin.line(), name);
        variables.put(name, new Variable(PythonLiteral.read(next.text(), origin), place));
    }

    private boolean exists(String name) {
        return name.equals(GroupTree.ALL)
                || name.equals(GroupTree.UNGROUPED)
                || tree.groups().containsKey(name);
    }

    private void await(String name, Use use) {
        awaited.computeIfAbsent(name, unused -> new ArrayList<>()).add(use);
    }

    private String varsGroup() {
        return group.equals(GroupTree.UNGROUPED) ? GroupTree.ALL : group;
    }

    private Finding undeclared(String name, Use use) {
        String heading = use.parent() == null ? "[" + name + ":vars]" : "[" + use.parent() + ":children]";
        String fix;
        if (problems.isFull() || !tree.hosts().containsKey(name)) {
            List<String> declared = tree.groups().keySet().stream()
                    .filter(other -> !awaited.containsKey(other))
                    .limit(problems.isFull() ? 0 : 1000)
                    .toList();
            fix = Spelling.nearest(name, declared)
                            .map(meant -> "rename it to " + meant + ", or ")
                            .orElse("")
                    + "add a section [" + name + "], which may be empty";
        } else if (use.parent() == null) {
            fix = name + " is a host: put its variables on its line, or in host_vars/" + name + ".yml";
        } else {
            fix = name + " is a host: list it below [" + use.parent() + "]";
        }
        return Finding.error("inventory-structure", heading + " names the group " + name + ", which is not declared")
                .seen("there is no [" + name + "] or [" + name + ":children] in this file or one read before it")
                .from(use.origin())
                .fix(fix);
    }

    static Failure syntax(String message, String seen, String fix, Origin origin) {
        return new Failure(
                Finding.error("ini-syntax", message).seen(seen).from(origin).fix(fix));
    }
}
