package provision.report;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import provision.diagnostic.Finding;

/** Findings that say the same about several hosts, as one block of text. */
final class FindingGroup {
    private static final String INDENT = " ".repeat(9);
    private static final Pattern DIGITS = Pattern.compile("[0-9]+");

    /** Puts node2 before node10. */
    static final Comparator<String> HOST_ORDER = Comparator.comparing((String name) -> DIGITS.matcher(name)
                    .replaceAll(number ->
                            "0".repeat(Math.max(0, 12 - number.group().length())) + number.group()))
            .thenComparing(Comparator.naturalOrder());

    private final List<Finding> members;

    private FindingGroup(List<Finding> members) {
        this.members = members.stream()
                .distinct()
                .sorted(Comparator.comparing(FindingGroup::host, HOST_ORDER))
                .toList();
    }

    /** Errors come last, where the eye lands when the command ends. */
    static List<FindingGroup> of(List<Finding> findings) {
        Map<Finding, List<Finding>> groups = new LinkedHashMap<>();
        for (Finding finding : findings) {
            Finding shared =
                    finding.on(finding.host() == null ? null : "").seen("").from(null);
            groups.computeIfAbsent(shared, key -> new ArrayList<>()).add(finding);
        }
        return groups.values().stream()
                .sorted(Comparator.comparing(
                                (List<Finding> group) -> group.get(0).severity())
                        .reversed())
                .map(FindingGroup::new)
                .toList();
    }

    String text() {
        Finding first = members.get(0);
        List<String> lines = new ArrayList<>();
        lines.add(headline(first));
        field(lines, "hosts:", hosts(members));
        field(lines, "seen:", perHost(Finding::evidence));
        field(lines, "from:", perHost(finding -> Objects.toString(finding.from(), "")));
        field(lines, "fix:", first.fix());
        field(lines, "then:", Objects.toString(first.then(), ""));
        return String.join("\n", lines);
    }

    static String headline(Finding finding) {
        return finding.severity().label() + "[" + finding.id() + "]: " + Printable.line(finding.message())
                + (finding.waived() ? " (waived by --skip-check)" : "");
    }

    private String perHost(Function<Finding, String> part) {
        Map<String, List<Finding>> byValue = new LinkedHashMap<>();
        for (Finding member : members) {
            byValue.computeIfAbsent(part.apply(member).stripTrailing(), key -> new ArrayList<>())
                    .add(member);
        }
        boolean oneHost = members.stream().map(FindingGroup::host).distinct().count() == 1;
        List<String> lines = new ArrayList<>();
        byValue.forEach((value, holders) -> {
            if (!value.isEmpty()) {
                lines.add(oneHost || byValue.size() == 1 ? value : hosts(holders) + ": " + value.replace("\n", "\n  "));
            }
        });
        return String.join("\n", lines);
    }

    private static String hosts(List<Finding> findings) {
        return findings.stream().map(FindingGroup::host).distinct().collect(Collectors.joining(", "));
    }

    private static String host(Finding finding) {
        return Objects.toString(finding.host(), "");
    }

    private static void field(List<String> lines, String label, String value) {
        if (!value.isBlank()) {
            lines.add(String.format(
                    "  %-7s%s", label, Printable.of(value).stripTrailing().replace("\n", "\n" + INDENT)));
        }
    }
}
