package provision.report;

import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import provision.journal.JsonLine;
import provision.renewal.Expiry;

/** When each certificate ends. */
final class ExpiryTable {
    private static final String HERE = "(local)";

    private ExpiryTable() {}

    static List<String> json(List<Expiry> rows) {
        return rows.stream()
                .map(row -> new JsonLine("certificate")
                        .with("host", row.host())
                        .with("name", row.name())
                        .with("path", row.path())
                        .with("authority", row.authority())
                        .with("expires", row.end().orElse(null))
                        .with("days", row.days().orElse(null))
                        .with("state", state(row))
                        .text())
                .toList();
    }

    static List<String> text(List<Expiry> rows) {
        int hosts = rows.stream()
                .mapToInt(row -> Objects.toString(row.host(), HERE).length())
                .reduce("HOST".length(), Math::max);
        int names = rows.stream().mapToInt(row -> row.name().length()).reduce("CERTIFICATE".length(), Math::max);
        String format = "%-" + hosts + "s  %-" + names + "s  %-20s  %5s  %s";
        return Stream.concat(
                        Stream.of("", String.format(format, "HOST", "CERTIFICATE", "EXPIRES", "DAYS", "STATE")),
                        rows.stream()
                                .map(row -> String.format(
                                        format,
                                        Objects.toString(row.host(), HERE),
                                        Printable.line(row.name()),
                                        row.end().map(Object::toString).orElse("-"),
                                        row.days().map(Object::toString).orElse("-"),
                                        state(row) + (row.authority() ? " (CA)" : ""))))
                .toList();
    }

    private static String state(Expiry row) {
        return row.state().name().toLowerCase(Locale.ROOT);
    }
}
