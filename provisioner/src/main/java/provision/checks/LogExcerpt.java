package provision.checks;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The few lines of a daemon's log that say what went wrong. */
final class LogExcerpt {
    private static final int LINES = 5;
    private static final int WIDTH = 500;
    private static final Pattern ERROR = Pattern.compile(
            "^[EF]\\d{4} |^Error: |^panic|^fatal|\"level\":\"(error|fatal|panic)\"|level=(error|fatal)|^containerd: |Failed at step|Failed to locate");
    private static final Pattern INIT = Pattern.compile("^(Start|Stopp)(ed|ing) |^[\\w-]+\\.service: ");

    private LogExcerpt() {}

    /** The last errors, each once; where there are none, the last lines. */
    static List<String> of(String log) {
        List<String> errors = log.lines().filter(ERROR.asPredicate()).toList();
        List<String> lines = errors.isEmpty()
                ? log.lines()
                        .filter(line -> !line.isBlank() && !INIT.matcher(line).find())
                        .toList()
                : errors;
        Map<String, String> distinct = new LinkedHashMap<>();
        for (String line : lines) {
            String shape = line.replaceAll("\\d+", "");
            distinct.remove(shape);
            distinct.put(shape, line.length() > WIDTH ? line.substring(0, WIDTH) + "…" : line);
        }
        return distinct.values().stream()
                .skip(Math.max(0, distinct.size() - LINES))
                .toList();
    }
}
