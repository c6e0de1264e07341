package provision.report;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * How a grid's columns share a width. The headers are shortened first, then the words in the cells, and only then are
 * the stages split into bands.
 *
 * @param label the width of the hosts' column
 * @param inFull whether cells have room for whole words
 * @param headers one for each stage
 */
record GridLayout(int label, boolean inFull, List<String> headers) {
    private static final int LONGEST_HEADER = 24;

    static GridLayout of(List<String> stages, int label, int width) {
        for (int most = LONGEST_HEADER; most > Mark.SHORT; most--) {
            GridLayout layout = new GridLayout(label, most >= Mark.WHOLE, headers(stages, most));
            if (layout.bands(width).size() == 1) {
                return layout;
            }
        }
        GridLayout tightest = new GridLayout(label, false, headers(stages, Mark.SHORT));
        // Once there must be bands, they may as well be easy to read.
        return tightest.bands(width).size() == 1 || width < label + 3 * (Mark.WHOLE + 1)
                ? tightest
                : new GridLayout(label, true, headers(stages, 12));
    }

    int width(int column) {
        return Math.max(inFull ? Mark.WHOLE : Mark.SHORT, Columns.width(headers.get(column)));
    }

    /** The numbers of the columns, in runs that each fit. */
    List<List<Integer>> bands(int width) {
        List<List<Integer>> bands = new ArrayList<>();
        int used = width;
        for (int column = 0; column < headers.size(); column++) {
            if (used + 1 + width(column) > width) {
                bands.add(new ArrayList<>());
                used = label;
            }
            bands.get(bands.size() - 1).add(column);
            used += 1 + width(column);
        }
        return bands;
    }

    private static List<String> headers(List<String> stages, int most) {
        List<String> names = stages.stream().map(Columns::flat).toList();
        List<String> heads = names.stream()
                .map(name -> Columns.head(name, most))
                .map(head -> head.endsWith("-") ? head.substring(0, head.length() - 1) : head)
                .toList();
        return IntStream.range(0, names.size())
                .mapToObj(at -> heads.indexOf(heads.get(at)) == heads.lastIndexOf(heads.get(at))
                        ? heads.get(at)
                        : Columns.cutMiddle(names.get(at), most))
                .toList();
    }
}
