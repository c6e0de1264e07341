package provision.report;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import provision.engine.Result;

/** How the page words times, sizes, hosts and results. */
final class PageWords {
    private PageWords() {}

    static String time(long millis) {
        if (millis < 59_950) {
            return String.format(Locale.ROOT, "%.1fs", millis / 1000.0);
        }
        long seconds = Math.round(millis / 1000.0);
        return seconds < 3600
                ? String.format(Locale.ROOT, "%dm %02ds", seconds / 60, seconds % 60)
                : String.format(Locale.ROOT, "%dh %02dm", seconds / 3600, seconds / 60 % 60);
    }

    static String size(long bytes) {
        double mebibytes = bytes / (1024.0 * 1024);
        if (mebibytes < 1) {
            return String.format(Locale.ROOT, "%.0f KiB", Math.ceil(mebibytes * 1024));
        }
        return mebibytes < 1024
                ? String.format(Locale.ROOT, "%.1f MiB", mebibytes)
                : String.format(Locale.ROOT, "%.1f GiB", mebibytes / 1024);
    }

    /** Names at most this many, and counts the rest. */
    static String hosts(Collection<String> names, int most) {
        List<String> sorted =
                names.stream().distinct().sorted(FindingGroup.HOST_ORDER).toList();
        return sorted.size() <= most
                ? String.join(", ", sorted)
                : String.join(", ", sorted.subList(0, most)) + " and " + (sorted.size() - most) + " more";
    }

    /** Also the name of the result's style. */
    static String result(@Nullable Result result) {
        return result == null ? "unfinished" : result.label();
    }

    /** Keeps both ends of a long text, and says what is missing between them. */
    static String clipped(String text, int most) {
        return text.length() <= most
                ? text
                : text.substring(0, most / 2) + "\n[" + (text.length() - most)
                        + " characters are left out here; journal.jsonl has them]\n"
                        + text.substring(text.length() - most / 2);
    }
}
