package provision.explain;

import java.util.List;
import java.util.Locale;

/**
 * One kind of failure, as logs word it.
 *
 * @param unless what must not be on the matching line
 * @param needs one of these must be somewhere in the log, if there are any
 * @param cleared what shows, further down, that it has passed
 * @param times how often it must occur
 * @param last among how many final lines it must be; 0 for anywhere
 * @param general whether the words are so common that they count only on a fatal line that nothing else explains
 */
public record Signature(
        String id,
        String family,
        Rank rank,
        String summary,
        String cause,
        String fix,
        List<Phrase> match,
        List<Phrase> unless,
        List<Phrase> needs,
        List<Phrase> cleared,
        int times,
        int last,
        boolean general) {

    /** How much a match proves, most first. */
    public enum Rank {
        CAUSE,
        /** The log points this way without showing it. */
        LEAD,
        /** It follows from something else. */
        SYMPTOM
    }

    static Signature of(String family, Packaged.Fields fields) {
        return new Signature(
                fields.text("id"),
                family,
                Rank.valueOf(fields.text("rank").toUpperCase(Locale.ROOT)),
                fields.text("summary"),
                fields.text("cause"),
                fields.text("fix"),
                phrases(fields, "match"),
                phrases(fields, "unless"),
                phrases(fields, "needs"),
                phrases(fields, "cleared"),
                fields.number("times", 1),
                fields.number("last", 0),
                fields.flag("general"));
    }

    static List<Phrase> phrases(Packaged.Fields fields, String key) {
        return fields.texts(key).stream()
                .flatMap(source -> Phrase.parse(source).stream())
                .toList();
    }
}
