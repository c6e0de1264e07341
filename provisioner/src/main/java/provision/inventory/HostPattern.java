package provision.inventory;

import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;
import provision.diagnostic.Spelling;

/** Ansible's host patterns: names, globs, {@code ~regex} and {@code group[0:2]}, joined by , or : with & and !. */
final class HostPattern {
    private static final Origin ORIGIN = new Origin("--limit", 0, "");
    private static final Pattern COLON_TERM = Pattern.compile("(?:[^\\s:\\[]++|\\[[^\\]]*+\\]?)++");
    private static final Pattern SUBSCRIPT = Pattern.compile("(.+)\\[(?:(-?\\d{1,9})|(\\d{1,9}):(\\d{0,9}))\\]");

    /** Every host and group name, with the hosts that it stands for. */
    private final Map<String, Set<String>> names = new LinkedHashMap<>();

    private final Set<String> hosts = new LinkedHashSet<>();

    HostPattern(List<Inventory.Host> all, GroupTree tree) {
        tree.groups().keySet().forEach(group -> names.put(group, tree.hostsOf(group)));
        for (Inventory.Host host : all) {
            hosts.add(host.name());
            Stream.concat(Stream.of(host.name()), host.groups().stream().sorted())
                    .forEach(name -> names.computeIfAbsent(name, unused -> new LinkedHashSet<>())
                            .add(host.name()));
        }
    }

    Set<String> select(String pattern) {
        List<String> terms = terms(pattern);
        Set<String> included = new HashSet<>();
        Set<String> selected = new LinkedHashSet<>(hosts);
        boolean includes = terms.isEmpty();
        for (String term : terms) {
            if (term.startsWith("!")) {
                selected.removeAll(matching(term.substring(1)));
            } else if (term.startsWith("&")) {
                selected.retainAll(matching(term.substring(1)));
            } else {
                included.addAll(matching(term));
                includes = true;
            }
        }
        if (includes) {
            selected.retainAll(included);
        }
        if (selected.isEmpty()) {
            throw noMatch("--limit '" + pattern + "' selects no host", "name a host or a group that has hosts");
        }
        return Collections.unmodifiableSet(selected);
    }

    private List<String> terms(String pattern) {
        Stream<String> terms = pattern.contains(",") || names.containsKey(pattern) || pattern.startsWith("@")
                ? Arrays.stream(pattern.split(","))
                : COLON_TERM.matcher(pattern).results().map(match -> match.group());
        return terms.map(String::strip)
                .flatMap(term -> term.startsWith("@")
                        ? InputFile.read(UserPath.of(term.substring(1), ORIGIN))
                                .lines()
                                .map(String::strip)
                        : Stream.of(term))
                .filter(term -> !term.isEmpty())
                .toList();
    }

    private Set<String> matching(String term) {
        Matcher subscript = SUBSCRIPT.matcher(term);
        if (term.startsWith("~") || !subscript.matches()) {
            return named(term);
        }
        List<String> all = List.copyOf(named(subscript.group(1)));
        int first;
        int last;
        if (subscript.group(2) != null) {
            int index = Integer.parseInt(subscript.group(2));
            first = index < 0 ? all.size() + index : index;
            last = first;
        } else {
            first = Integer.parseInt(subscript.group(3));
            last = subscript.group(4).isEmpty() ? all.size() : Integer.parseInt(subscript.group(4));
        }
        int end = Math.min(last + 1, all.size());
        return first < 0 || first >= end ? Set.of() : Set.copyOf(all.subList(first, end));
    }

    private Set<String> named(String term) {
        if (term.startsWith("~") || term.matches(".*[*?\\[].*")) {
            Pattern regex = compile(term);
            Set<String> found = new LinkedHashSet<>();
            names.forEach((name, members) -> {
                if (regex.matcher(name).lookingAt()) {
                    found.addAll(members);
                }
            });
            return found;
        }
        // As in Ansible, a host hides a group of the same name.
        if (hosts.contains(term)) {
            return Set.of(term);
        }
        // Ansible only warns here, but a mistyped exclusion would change the very host it was meant to spare.
        if (!names.containsKey(term) && !KnownGroups.includes(term) && !term.equals("ungrouped")) {
            throw noMatch(
                    "--limit names " + term + ", which is no host or group",
                    Spelling.nearest(term, names.keySet())
                            .map(meant -> "did you mean " + meant + "?")
                            .orElse("use the names of the inventory, not addresses"));
        }
        return names.getOrDefault(term, Set.of());
    }

    private Pattern compile(String term) {
        try {
            return Pattern.compile(term.startsWith("~") ? term.substring(1) : globAsRegex(term));
        } catch (PatternSyntaxException e) {
            throw noMatch("the pattern " + term + " is not valid: " + e.getDescription(), "correct the pattern");
        }
    }

    private static String globAsRegex(String glob) {
        return glob.replaceAll("[.\\\\+(){}^$|]", "\\\\$0")
                        .replace("*", ".*")
                        .replace("?", ".")
                        .replace("[!", "[^") + "$";
    }

    private Failure noMatch(String message, String fix) {
        String known = names.keySet().stream().limit(20).collect(Collectors.joining(", "));
        return new Failure(Finding.error("limit-no-match", message)
                .seen("the inventory has " + known + (names.size() > 20 ? " and more" : ""))
                .from(ORIGIN)
                .fix(fix));
    }
}
