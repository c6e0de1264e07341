package provision.report;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import provision.diagnostic.Finding;
import provision.engine.Event;

/** The findings, errors first, with those that say the same about several hosts as one. */
final class PageFindings {
    private static final int UNFOLDED = 3;
    private static final int EVIDENCE_CHARACTERS = 20_000;

    private PageFindings() {}

    static void write(Html html, List<Event.Found> findings) {
        if (findings.isEmpty()) {
            html.element("p", "None.", "class", "quiet");
        }
        Map<Finding, List<Event.Found>> groups = new LinkedHashMap<>();
        for (Event.Found found : findings) {
            groups.computeIfAbsent(found.finding().on(null).seen("").from(null), key -> new ArrayList<>())
                    .add(found);
        }
        groups.entrySet().stream()
                .sorted(Comparator.comparing(group -> group.getKey().severity()))
                .forEach(group -> group(html, group.getKey(), group.getValue()));
    }

    private static void group(Html html, Finding shared, List<Event.Found> found) {
        List<Finding> members = found.stream()
                .map(Event.Found::finding)
                .sorted(Comparator.comparing(PageFindings::host, FindingGroup.HOST_ORDER))
                .toList();
        html.open("article", "class", shared.severity().label())
                .open("h3")
                .element("span", shared.severity().label() + "[" + shared.id() + "]", "class", "id")
                .text(" " + shared.message() + (shared.waived() ? " (waived by --skip-check)" : ""))
                .close()
                .open("dl");
        field(html, "stage", found.stream().map(Event.Found::stage).distinct().collect(Collectors.joining(", ")));
        field(
                html,
                "hosts",
                PageWords.hosts(members.stream().map(PageFindings::host).toList(), Integer.MAX_VALUE));
        perHost(html, "seen", members, Finding::evidence);
        perHost(html, "from", members, finding -> Objects.toString(finding.from(), ""));
        field(html, "fix", shared.fix());
        String then = shared.then();
        if (then != null) {
            html.element("dt", "then").open("dd").element("code", then).close();
        }
        html.close().close();
    }

    private static void perHost(Html html, String label, List<Finding> members, Function<Finding, String> part) {
        Map<String, List<String>> holders = new LinkedHashMap<>();
        for (Finding member : members) {
            holders.computeIfAbsent(part.apply(member).stripTrailing(), key -> new ArrayList<>())
                    .add(host(member));
        }
        boolean differs = holders.size() > 1;
        holders.remove("");
        if (holders.isEmpty()) {
            return;
        }
        html.element("dt", label).open("dd");
        int shown = 0;
        for (Map.Entry<String, List<String>> variant : holders.entrySet()) {
            if (shown++ == UNFOLDED) {
                html.details((holders.size() - UNFOLDED) + " more", "printed", false);
            }
            if (differs) {
                html.element("b", PageWords.hosts(variant.getValue(), Integer.MAX_VALUE));
            }
            html.element("pre", PageWords.clipped(variant.getKey(), EVIDENCE_CHARACTERS));
        }
        if (shown > UNFOLDED) {
            html.close();
        }
        html.close();
    }

    private static void field(Html html, String label, String value) {
        if (!value.isBlank()) {
            html.element("dt", label).element("dd", value);
        }
    }

    private static String host(Finding finding) {
        return Words.host(finding.host());
    }
}
