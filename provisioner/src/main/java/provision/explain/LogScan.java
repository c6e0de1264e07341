package provision.explain;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** One pass over a log, which keeps only what the signatures found. */
public final class LogScan {
    private static final int WRAPS = 5;
    private static final int NARROWEST_WRAP = 30;
    private static final int WIDTH = 500;
    private static final int QUOTED = 3;
    /** How the loggers begin a message. A line that begins otherwise may be the rest of a wrapped one. */
    private static final Pattern BEGINNING = Pattern.compile(
            "[IWEF]\\d{4} |[A-Z][a-z]{2} +\\d+ \\d\\d:|\\d{4}[-/]\\d\\d[-/]\\d\\d|\\{\"|time=|\\[[\\w -]+] |debug\\d:|(fatal|ok|changed): \\[");

    private final Signatures signatures;
    private final Deque<Line> window = new ArrayDeque<>();
    private final Map<Integer, Match> matches = new TreeMap<>();
    private final Set<Integer> satisfied = new HashSet<>();
    private long count;

    /**
     * A signature that fits.
     *
     * @param lines the first few that differ
     * @param latest how many lines came before its last occurrence
     */
    public record Match(Signature signature, List<Quote> lines, long times, long latest) {}

    /** A line of the log, cut to a width that can be read. */
    public record Quote(long number, String text) {}

    private record Line(long number, String text, String folded, boolean begins) {}

    LogScan(Signatures signatures) {
        this.signatures = signatures;
    }

    public static List<Match> of(Signatures signatures, String log) {
        LogScan scan = new LogScan(signatures);
        try {
            LogText.read(new ByteArrayInputStream(log.getBytes(StandardCharsets.UTF_8)), scan::add);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return scan.finish();
    }

    void add(String text, long number) {
        window.add(new Line(
                number, text, Phrase.fold(text), BEGINNING.matcher(text).lookingAt()));
        if (window.size() > WRAPS) {
            judge(window.remove());
        }
    }

    /** Causes first; within a rank, in the log's order, as the earlier tends to bring about the later. */
    List<Match> finish() {
        while (!window.isEmpty()) {
            judge(window.remove());
        }
        return matches.entrySet().stream()
                .filter(entry -> entry.getValue().signature().needs().isEmpty() || satisfied.contains(entry.getKey()))
                .map(Map.Entry::getValue)
                .filter(match -> match.times() >= match.signature().times())
                .filter(match -> match.signature().last() == 0
                        || count - match.latest() <= match.signature().last())
                .sorted(Comparator.comparing((Match match) -> match.signature().rank())
                        .thenComparingLong(match -> match.lines().get(0).number()))
                .toList();
    }

    private void judge(Line line) {
        List<Line> message = unwrapped(line);
        String folded = message.size() == 1
                ? line.folded()
                : message.stream().map(Line::folded).collect(Collectors.joining());
        Map<Integer, Quote> found = new TreeMap<>();
        int starts = Math.min(line.folded().length(), folded.length() - Signatures.KEY_LENGTH + 1);
        for (int start = 0; start < starts; start++) {
            List<Signatures.Cue> cues = signatures.at(folded, start);
            for (int i = 0; i < cues.size(); i++) {
                Signatures.Cue cue = cues.get(i);
                int end = cue.phrase().end(folded, start);
                if (end < 0) {
                    continue;
                }
                if (cue.meaning() == Signatures.Meaning.NEEDED) {
                    satisfied.add(cue.signature());
                } else if (cue.meaning() == Signatures.Meaning.CLEARED) {
                    matches.remove(cue.signature());
                } else if (!found.containsKey(cue.signature())) {
                    String text = spanned(message, end);
                    if (counts(signatures.all().get(cue.signature()), text)) {
                        found.put(cue.signature(), new Quote(line.number(), around(text, start)));
                    }
                }
            }
        }
        if (!found.isEmpty()) {
            keep(found);
        }
        count++;
    }

    private List<Line> unwrapped(Line first) {
        List<Line> message = new ArrayList<>(List.of(first));
        for (Line next : window) {
            if (next.begins() || message.get(message.size() - 1).text().length() < NARROWEST_WRAP) {
                break;
            }
            message.add(next);
        }
        return message;
    }

    private boolean counts(Signature signature, String text) {
        String folded = Phrase.fold(text);
        return signature.unless().stream().noneMatch(phrase -> phrase.in(folded))
                && (!signature.general() || LogExcerpt.isFatal(text))
                && !signatures.isNoise(folded);
    }

    /** What a line's cause brought about, or a vaguer name for it, is not a second finding. */
    private void keep(Map<Integer, Quote> found) {
        Predicate<Signature> telling = signature -> signature.rank() == Signature.Rank.CAUSE && !signature.general();
        boolean explained = found.keySet().stream().map(signatures.all()::get).anyMatch(telling);
        found.forEach((place, quote) -> {
            Signature signature = signatures.all().get(place);
            if (explained && !telling.test(signature)) {
                return;
            }
            Match before = matches.getOrDefault(place, new Match(signature, List.of(), 0, 0));
            List<Quote> lines = new ArrayList<>(before.lines());
            if (lines.size() < QUOTED
                    && before.times() < 100
                    && lines.stream()
                            .noneMatch(each -> each.number() == quote.number()
                                    || LogExcerpt.shape(each.text()).equals(LogExcerpt.shape(quote.text())))) {
                lines.add(quote);
            }
            matches.put(place, new Match(signature, lines, before.times() + 1, count));
        });
    }

    /** The lines of a message up to the one in which a phrase ends. */
    private static String spanned(List<Line> message, int end) {
        List<String> texts = new ArrayList<>();
        int length = 0;
        for (Line line : message) {
            if (length < end) {
                texts.add(line.text());
            }
            length += line.folded().length();
        }
        return String.join(" ", texts);
    }

    private static String around(String text, int foldedStart) {
        if (text.length() <= WIDTH) {
            return text;
        }
        int start = 0;
        for (int kept = 0; kept < foldedStart; start++) {
            kept += Phrase.fold(text.substring(start, start + 1)).length();
        }
        int from = Math.max(0, Math.min(start - WIDTH / 3, text.length() - WIDTH));
        return (from > 0 ? "…" : "") + text.substring(from, from + WIDTH) + (from + WIDTH < text.length() ? "…" : "");
    }
}
