package provision.report;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import provision.artifacts.Progress;

/** Shows downloads: as bars that are redrawn on a terminal, and as a few plain lines elsewhere. */
final class DownloadLines {
    private static final int BAR = 20;
    private static final int MOST_BARS = 12;

    private final Consumer<String> out;
    private final BooleanSupplier terminal;
    private final Sparse sparse = new Sparse();
    private final Map<String, Progress> active = new LinkedHashMap<>();
    private @Nullable Boolean bars;
    private int drawn;

    DownloadLines(Consumer<String> out, BooleanSupplier terminal) {
        this.out = out;
        this.terminal = terminal;
    }

    void show(Progress progress) {
        if (bars == null) {
            bars = terminal.getAsBoolean();
        }
        if (!bars) {
            if (sparse.admits(progress)) {
                out.accept(line(progress));
            }
            return;
        }
        List<String> lines = new ArrayList<>();
        if (progress.state() == Progress.State.DONE || progress.state() == Progress.State.FAILED) {
            active.remove(progress.subject());
            lines.add(line(progress));
        } else {
            active.put(progress.subject(), progress);
        }
        String erase = drawn == 0 ? "" : "\033[" + drawn + "A\033[J";
        // A line that wrapped would spoil the count of lines to erase.
        active.values().stream().limit(MOST_BARS).forEach(each -> lines.add("\033[?7l" + bar(each) + "\033[?7h"));
        drawn = Math.min(active.size(), MOST_BARS);
        out.accept(erase + String.join("\n", lines));
    }

    /** Something else was printed below the bars, and must not be erased. */
    void interrupted() {
        drawn = 0;
    }

    private static String line(Progress progress) {
        String state =
                switch (progress.state()) {
                    case STARTED, RUNNING -> "fetching";
                    case RETRYING -> "waiting";
                    case DONE -> "fetched";
                    case FAILED -> "failed";
                };
        return Printable.line(String.format("%-12s %-38s %s", state, progress.subject(), detail(progress))
                .stripTrailing());
    }

    private static String bar(Progress progress) {
        int filled = progress.total() == 0 ? 0 : (int) Math.min(BAR, progress.done() * BAR / progress.total());
        return Printable.line(String.format(
                "[%s%s] %-38s %s", "#".repeat(filled), "-".repeat(BAR - filled), progress.subject(), detail(progress)));
    }

    private static String detail(Progress progress) {
        if (!progress.note().isEmpty() || progress.done() == 0) {
            return progress.note();
        }
        boolean part = progress.done() < progress.total();
        return mebibytes(progress.done()) + (part ? " of " + mebibytes(progress.total()) : "") + " MiB";
    }

    private static String mebibytes(long bytes) {
        return String.format(Locale.ROOT, "%.1f", bytes / 1048576.0);
    }
}
