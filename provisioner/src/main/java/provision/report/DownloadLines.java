package provision.report;

import provision.artifacts.Progress;

/** A download as a line that stays, or as a bar that is redrawn. */
final class DownloadLines {
    private static final int BAR = 12;

    private DownloadLines() {}

    static String line(Progress progress) {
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

    static String bar(Progress progress) {
        return String.format(
                "%s %-38s %s", bar(progress.done(), progress.total()), progress.subject(), detail(progress));
    }

    static String bar(long done, long total) {
        int filled = total <= 0 ? 0 : (int) Math.min(BAR, done * BAR / total);
        return "[" + "#".repeat(filled) + "-".repeat(BAR - filled) + "]";
    }

    static boolean isOver(Progress progress) {
        return progress.state() == Progress.State.DONE || progress.state() == Progress.State.FAILED;
    }

    private static String detail(Progress progress) {
        return !progress.note().isEmpty() || progress.done() == 0
                ? progress.note()
                : Words.mebibytes(progress.done(), progress.total());
    }
}
