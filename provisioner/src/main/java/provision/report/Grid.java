package provision.report;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import provision.engine.Task;

/** A board at one moment, as lines of hosts by stages that fit a width. */
final class Grid {
    private static final int NARROWEST = 19;
    private static final int FINAL_ROWS = 16;

    private final Board board;
    private final Instant now;
    private final int width;
    private final List<Row> rows;

    Grid(Board board, Instant now, int width) {
        this.board = board;
        this.now = now;
        this.width = width;

        rows = board.hosts().stream()
                .map(host -> new Row(
                        board.label(host),
                        1,
                        board.stages().stream()
                                .map(stage -> board.cell(new Task(stage, host), now))
                                .toList()))
                .toList();
    }

    /** At most this many lines. Of stages that do not fit side by side, it shows those where most work is. */
    List<String> live(int height) {
        if (width < NARROWEST || height < 4) {
            return List.of();
        }
        List<String> cluster = cluster(height < 10 ? 1 : 2);
        List<String> lines = new ArrayList<>();
        if (!rows.isEmpty()) {
            int room = height - cluster.size() - 1;
            GridLayout layout = layout(rows.size() > room);
            List<List<Integer>> bands = layout.bands(width);
            List<Integer> band = bands.stream()
                    .filter(each -> count(each, Mark.RUNNING) > 0)
                    .max(Comparator.comparingInt(each -> count(each, Mark.RUNNING)))
                    .or(() -> bands.stream()
                            .filter(each -> count(each, Mark.PENDING) > 0)
                            .findFirst())
                    .orElse(bands.get(bands.size() - 1));
            String corner = bands.size() == 1 ? "" : (bands.indexOf(band) + 1) + "/" + bands.size();
            lines.addAll(table(layout, band, corner, room));
        }
        lines.addAll(cluster);
        return lines;
    }

    /** Every stage, for the grid that stays. */
    List<String> whole() {
        if (width < NARROWEST) {
            return List.of();
        }
        List<String> lines = new ArrayList<>();
        GridLayout layout = layout(rows.size() > FINAL_ROWS);
        for (List<Integer> band : layout.bands(width)) {
            if (!lines.isEmpty()) {
                lines.add("");
            }
            lines.addAll(table(layout, band, "", FINAL_ROWS));
        }
        lines.addAll(cluster(Integer.MAX_VALUE));
        return lines;
    }

    /** It does not depend on which rows are shown, so that the columns stand still. */
    private GridLayout layout(boolean folded) {
        int name = rows.stream()
                .mapToInt(row -> Columns.width(Columns.flat(row.name())))
                .reduce(Mark.SHORT + 1, Math::max);
        // The longest names seldom head a large fold, and a column more would cost the headers their letters.
        int label = folded ? Math.max(14, name + Words.more(rows.size() - 1).length() - 2) : name + 1;
        return GridLayout.of(board.stages(), Math.min(label, width * 3 / 8), width);
    }

    private List<String> table(GridLayout layout, List<Integer> band, String corner, int room) {
        List<String> lines = new ArrayList<>();
        lines.add(line(layout, band, corner, column -> layout.headers().get(column), column -> Mark.NONE));
        if (rows.size() <= room) {
            rows.forEach(row -> lines.add(line(layout, band, row)));
            return lines;
        }
        List<Row> folded = fold();
        boolean totals = room > 3;
        int free = room - (totals ? 1 : 0);
        List<Row> shown = folded.stream()
                .sorted(Comparator.comparingInt(Row::urgency))
                .limit(folded.size() <= free ? free : free - 1)
                .toList();
        folded.stream().filter(shown::contains).forEach(row -> lines.add(line(layout, band, row)));
        if (shown.size() < folded.size()) {
            lines.add(rest(folded.stream().filter(row -> !shown.contains(row)).toList()));
        }
        if (totals) {
            lines.add(
                    line(layout, band, "passed", column -> passed(column, layout.width(column)), column -> Mark.NONE));
        }
        return lines;
    }

    private List<Row> fold() {
        Map<List<Mark>, List<Row>> alike = new LinkedHashMap<>();
        rows.forEach(row -> alike.computeIfAbsent(
                        row.cells().stream().map(Cell::mark).toList(), key -> new ArrayList<>())
                .add(row));
        return alike.values().stream()
                .map(group -> new Row(
                        group.get(0).name(),
                        group.size(),
                        IntStream.range(0, board.stages().size())
                                .mapToObj(column -> Cell.fold(group.stream()
                                        .map(row -> row.cells().get(column))
                                        .toList()))
                                .toList()))
                .toList();
    }

    private String rest(List<Row> hidden) {
        int failed = hosts(hidden, row -> row.has(Mark.FAILED));
        int running = hosts(hidden, row -> row.has(Mark.RUNNING));
        return Columns.cut(
                "and " + Words.count(hosts(hidden, row -> true), "other host")
                        + (failed > 0 ? ", " + failed + " failed" : "")
                        + (running > 0 ? ", " + running + " running" : ""),
                width);
    }

    private String passed(int column, int room) {
        int all = hosts(rows, row -> row.cells().get(column).mark() != Mark.NONE);
        int passed = hosts(rows, row -> row.cells().get(column).mark().hasPassed());
        return (all + "/" + all).length() <= room ? passed + "/" + all : passed * 100 / all + "%";
    }

    /** As columns, the stages of the whole cluster would be empty in every row but one. */
    private List<String> cluster(int most) {
        List<String> lines = new ArrayList<>();
        int used = width;
        int firstOpen = -1;
        for (Task task : board.clusterTasks()) {
            Cell cell = board.cell(task, now);
            int room = width - Words.CLUSTER.length() - Mark.WHOLE - 2;
            String name = Columns.cutMiddle(Columns.flat(task.stage()), room);
            int needed = Columns.width(name) + Mark.WHOLE + 2;
            if (used + needed > width) {
                lines.add(Words.CLUSTER);
                used = Words.CLUSTER.length();
            }
            int last = lines.size() - 1;
            lines.set(last, lines.get(last) + " " + name + " " + padded(cell.text(true), cell.mark(), Mark.WHOLE));
            used += needed;
            firstOpen = firstOpen < 0 && cell.mark().isOpen() ? last : firstOpen;
        }
        int skipped = Math.max(0, Math.min(firstOpen < 0 ? lines.size() : firstOpen, lines.size() - most));
        return lines.stream()
                .skip(skipped)
                .limit(most)
                .map(String::stripTrailing)
                .toList();
    }

    private int count(List<Integer> band, Mark mark) {
        return hosts(
                rows,
                row -> band.stream().anyMatch(column -> row.cells().get(column).mark() == mark));
    }

    private static int hosts(List<Row> rows, Predicate<Row> test) {
        return rows.stream().filter(test).mapToInt(Row::hosts).sum();
    }

    private static String line(GridLayout layout, List<Integer> band, Row row) {
        String name = Columns.flat(row.name());
        String more = Words.more(row.hosts() - 1);
        if (row.hosts() > 1 && Columns.width(name + more) > layout.label()) {
            more = " +" + (row.hosts() - 1);
        }
        return line(
                layout,
                band,
                Columns.cutMiddle(name, layout.label() - more.length()) + more,
                column -> row.cells().get(column).text(layout.inFull()),
                column -> row.cells().get(column).mark());
    }

    private static String line(
            GridLayout layout, List<Integer> band, String label, IntFunction<String> texts, IntFunction<Mark> marks) {
        StringBuilder line = new StringBuilder(Columns.pad(Columns.cut(label, layout.label()), layout.label()));
        for (int column : band) {
            line.append(' ').append(padded(texts.apply(column), marks.apply(column), layout.width(column)));
        }
        return line.toString().stripTrailing();
    }

    private static String padded(String text, Mark mark, int room) {
        String cut = Columns.cut(text, room);
        return mark.paint(cut) + " ".repeat(room - Columns.width(cut));
    }

    /** One host, or several that have the same marks, under the name of the first. */
    private record Row(String name, int hosts, List<Cell> cells) {
        boolean has(Mark mark) {
            return cells.stream().anyMatch(cell -> cell.mark() == mark);
        }

        int urgency() {
            return has(Mark.FAILED) ? 0 : has(Mark.RUNNING) || has(Mark.STOPPED) ? 1 : 2;
        }
    }
}
