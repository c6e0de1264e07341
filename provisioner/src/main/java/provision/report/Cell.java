package provision.report;

import java.time.Duration;
import java.util.List;

/**
 * One task as the grid shows it.
 *
 * @param age how long it has been running
 * @param sent like {@code size}, the bytes of the upload that is under way; both are 0 without one
 */
record Cell(Mark mark, Duration age, long sent, long size) {
    static Cell of(Mark mark) {
        return new Cell(mark, Duration.ZERO, 0, 0);
    }

    /** Cells with the same mark as one: the longest time, and the uploads together. */
    static Cell fold(List<Cell> cells) {
        return cells.stream()
                .reduce((one, other) -> new Cell(
                        one.mark,
                        one.age.compareTo(other.age) > 0 ? one.age : other.age,
                        one.sent + other.sent,
                        one.size + other.size))
                .orElseThrow();
    }

    String text(boolean inFull) {
        if (mark != Mark.RUNNING) {
            return mark.word(inFull);
        }
        return (inFull ? "> " : ">") + (size > 0 ? Math.min(99, sent * 100 / size) + "%" : Words.brief(age));
    }
}
