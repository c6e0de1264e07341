package provision.explain;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The few lines of a daemon's log that say what went wrong. */
public final class LogExcerpt {
    private static final int LINES = 5;
    private static final int WIDTH = 500;
    private static final Pattern ERROR = Pattern.compile(
            "^[EF]\\d{4} |^Error: |^panic|^fatal|\"level\":\"(error|fatal|panic)\"|level=(error|fatal)|^containerd: |Failed at step|Failed to locate");
    private static final Pattern INIT = Pattern.compile("^(Start|Stopp)(ed|ing) |^[\\w-]+\\.service: ");

    /** What programs print as they give up. */
    private static final List<String> FATAL = List.of(
            "command failed",
            "Error: ",
            "panic: ",
            "fatal error: ",
            "fatal: [",
            "FAILED!",
            "[FATAL]",
            "[ERROR ",
            "error execution phase",
            "ailed to run Kubelet",
            "Failed at step",
            " C | ",
            "\"level\":\"fatal\"",
            "\"level\":\"panic\"",
            "level=fatal");

    private static final Pattern KLOG_FATAL = Pattern.compile("\\bF\\d{4} \\d\\d:|(?:^|]: )(?:error|containerd): ");

    private LogExcerpt() {}

    /** The last errors that healthy daemons do not log, each once; where there are none, the last lines. */
    public static List<String> of(Signatures signatures, String log) {
        List<String> telling = log.lines()
                .filter(line -> !line.isBlank() && !signatures.isNoise(Phrase.fold(line)))
                .toList();
        List<String> errors = telling.stream().filter(ERROR.asPredicate()).toList();
        List<String> lines = errors.isEmpty()
                ? telling.stream().filter(INIT.asPredicate().negate()).toList()
                : errors;
        Map<String, String> distinct = new LinkedHashMap<>();
        for (String line : lines) {
            distinct.remove(shape(line));
            distinct.put(shape(line), cut(line));
        }
        return distinct.values().stream()
                .skip(Math.max(0, distinct.size() - LINES))
                .toList();
    }

    public static boolean isFatal(String line) {
        for (String mark : FATAL) {
            int at = line.indexOf(mark);
            // In mid-sentence, as in "retrying. Error: ...", it is a detail of an ordinary message.
            if (at >= 0
                    && (!mark.equals("Error: ")
                            || at == 0
                            || line.startsWith(": ", at - 2)
                            || line.charAt(at - 1) == '"')) {
                return true;
            }
        }
        return (line.contains("F0") || line.contains("F1") || line.contains("containerd: ") || line.contains("error: "))
                && KLOG_FATAL.matcher(line).find();
    }

    /** Equal for repeats of one message. */
    public static String shape(String line) {
        return line.replaceAll("\\d+", "");
    }

    static String cut(String line) {
        return line.length() > WIDTH ? line.substring(0, WIDTH) + "…" : line;
    }
}
