package provision.report;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import provision.journal.JsonLine;

/** Rows with named fields, of which a value may be missing. */
final class Table {
    private Table() {}

    static List<String> json(String event, List<String> fields, List<List<@Nullable Object>> rows) {
        List<String> lines = new ArrayList<>();
        for (List<@Nullable Object> row : rows) {
            JsonLine line = new JsonLine(event);
            for (int at = 0; at < fields.size(); at++) {
                line = line.with(fields.get(at), row.get(at));
            }
            lines.add(line.text());
        }
        return lines;
    }

    static List<String> text(List<String> fields, List<List<@Nullable Object>> rows) {
        List<List<String>> cells = new ArrayList<>(List.of(
                fields.stream().map(field -> field.toUpperCase(Locale.ROOT)).toList()));
        rows.forEach(row -> cells.add(row.stream()
                .map(cell -> Columns.flat(Objects.toString(cell, "-")))
                .toList()));
        int[] widths = IntStream.range(0, fields.size())
                .map(at -> cells.stream()
                        .mapToInt(row -> Columns.width(row.get(at)))
                        .max()
                        .orElse(0))
                .toArray();
        return Stream.concat(
                        Stream.of(""),
                        cells.stream()
                                .map(row -> IntStream.range(0, widths.length)
                                        .mapToObj(at -> Columns.pad(row.get(at), widths[at]))
                                        .collect(Collectors.joining("  "))
                                        .stripTrailing()))
                .toList();
    }
}
