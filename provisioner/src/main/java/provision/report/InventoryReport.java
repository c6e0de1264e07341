package provision.report;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectWriter;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The answers of {@code inventory}, laid out as Ansible does, or as one of JSON Lines. */
public final class InventoryReport {
    private final Consumer<String> out;
    private final boolean json;

    public InventoryReport(Consumer<String> out, boolean json) {
        this.out = out;
        this.json = json;
    }

    /** Prints maps, lists and single values; in JSON Lines, as the field of this name. */
    public void data(String field, Object data) {
        if (json) {
            Map<String, Object> line = new LinkedHashMap<>();
            line.put("event", "inventory");
            line.put(field, data);
            print(new ObjectMapper().writer(), line);
            return;
        }
        DefaultIndenter indenter = new DefaultIndenter("    ", "\n");
        Separators separators = Separators.createDefaultInstance()
                .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
                .withObjectEmptySeparator("")
                .withArrayEmptySeparator("");
        print(
                new ObjectMapper()
                        .writer(new DefaultPrettyPrinter(separators)
                                .withObjectIndenter(indenter)
                                .withArrayIndenter(indenter)),
                data);
    }

    public void graph(List<String> lines) {
        if (json) {
            data("graph", lines);
        } else {
            out.accept(Printable.of(String.join("\n", lines)));
        }
    }

    private void print(ObjectWriter writer, Object data) {
        try {
            out.accept(Printable.of(writer.writeValueAsString(data)));
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}
