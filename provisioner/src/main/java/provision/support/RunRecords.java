package provision.support;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import provision.kube.Documents;

/**
 * Takes the diffs out of runs' logs and journals. A manifest or a playbook's file may hold a secret that no pattern
 * would know.
 */
final class RunRecords {
    private static final String LEFT_OUT = "(diff left out)";
    private static final Pattern TIME = Pattern.compile("^\\d{4}-\\d\\d-\\d\\dT\\S++ ?");
    private static final Pattern DIFF_START = Pattern.compile("( *+)(?:--- |\\+\\+\\+ |@@ -)");

    private RunRecords() {}

    /** A diff ends at the first line that is indented less, or has none of its marks. */
    static String withoutDiffs(String text) {
        List<String> kept = new ArrayList<>();
        String indent = null;
        for (String line : text.split("\n", -1)) {
            String body = TIME.matcher(line).replaceFirst("");
            if (indent != null
                    && (body.isBlank()
                            || (body.startsWith(indent) && "-+@* ".indexOf(body.charAt(indent.length())) >= 0))) {
                continue;
            }
            Matcher start = DIFF_START.matcher(body);
            indent = start.lookingAt() ? start.group(1) : null;
            kept.add(indent == null ? line : line.substring(0, line.length() - body.length()) + indent + LEFT_OUT);
        }
        return String.join("\n", kept);
    }

    /** Each field is scrubbed by itself, as JSON's escapes would hide a secret. A line that was cut short goes. */
    static String events(String jsonLines, UnaryOperator<String> scrub) {
        return jsonLines.lines().map(line -> event(line, scrub)).collect(Collectors.joining());
    }

    private static String event(String line, UnaryOperator<String> scrub) {
        JsonNode parsed;
        try {
            parsed = Documents.parse(line);
        } catch (IllegalArgumentException torn) {
            return "";
        }
        if (!(parsed instanceof ObjectNode event)) {
            return "";
        }
        event.properties().stream()
                .filter(field -> field.getValue().isTextual())
                .toList()
                .forEach(field -> {
                    String text = field.getValue().asText();
                    boolean diff = field.getKey().equals("diff") && !text.isEmpty();
                    event.put(field.getKey(), diff ? LEFT_OUT : scrub.apply(withoutDiffs(text)));
                });
        return event + "\n";
    }
}
