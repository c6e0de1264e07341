package provision.report;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How the reports spell numbers and hosts. */
final class Words {
    static final String CLUSTER = "(cluster)";

    private Words() {}

    static String host(@Nullable String host) {
        return Objects.toString(host, CLUSTER);
    }

    static String hosts(List<String> hosts) {
        return hosts.get(0) + more(hosts.size() - 1);
    }

    static String more(int others) {
        return others == 0 ? "" : " +" + others + " more";
    }

    static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }

    static String seconds(Duration duration) {
        return String.format(Locale.ROOT, "%.1fs", duration.toMillis() / 1000.0);
    }

    /** At most three characters, for four days. */
    static String brief(Duration duration) {
        long seconds = Math.max(0, duration.toSeconds());
        if (seconds < 100) {
            return seconds + "s";
        }
        return seconds < 6000 ? seconds / 60 + "m" : seconds / 3600 + "h";
    }

    /** A total of 0 is one that is not known. */
    static String mebibytes(long done, long total) {
        return mebibytes(done) + (done < total ? " of " + mebibytes(total) : "") + " MiB";
    }

    private static String mebibytes(long bytes) {
        return String.format(Locale.ROOT, "%.1f", bytes / 1048576.0);
    }
}
