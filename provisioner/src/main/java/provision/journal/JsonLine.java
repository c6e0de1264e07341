package provision.journal;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import provision.artifacts.Progress;
import provision.diagnostic.Finding;
import provision.engine.Event;
import provision.engine.Result;
import provision.engine.Task;
import provision.kube.Documents;

/** One flat JSON object on one line, as the journal and {@code --output json} write them. */
public final class JsonLine {
    // The streaming API loads in a fraction of an ObjectMapper's time. Pure ASCII survives any locale.
    private static final JsonFactory JSON =
            JsonFactory.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();

    private final Map<String, @Nullable Object> fields = new LinkedHashMap<>();

    public JsonLine(String event) {
        fields.put("event", event);
    }

    public static JsonLine of(Event event) {
        if (event instanceof Event.Found found) {
            return finding(found.stage(), found.finding());
        }
        if (event instanceof Event.Started started) {
            return task("started", started.stage(), started.host());
        }
        if (event instanceof Event.Changed changed) {
            return task("change", changed.stage(), changed.host())
                    .with("description", changed.description())
                    .with("diff", changed.diff());
        }
        if (event instanceof Event.Waiting waiting) {
            return task("waiting", waiting.stage(), waiting.host())
                    .with("description", waiting.description())
                    .with("seconds", waiting.waited());
        }
        if (event instanceof Event.Planned planned) {
            return new JsonLine("plan")
                    .with(
                            "stages",
                            planned.tasks().stream().map(Task::stage).distinct().toList());
        }
        if (event instanceof Event.Sending sending) {
            return task("upload", sending.stage(), sending.host())
                    .with("description", sending.description())
                    .with("bytes", sending.done())
                    .with("seconds", sending.took());
        }
        if (event instanceof Event.Command command) {
            return new JsonLine("command")
                    .with("host", command.host())
                    .with("line", command.line())
                    .with("probe", command.probe());
        }
        if (event instanceof Event.Fetching fetching) {
            Progress progress = fetching.progress();
            return new JsonLine("download")
                    .with("subject", progress.subject())
                    .with("state", progress.state().label())
                    .with("bytes", progress.done())
                    .with("total", progress.total() > 0 ? progress.total() : null)
                    .with("note", progress.note());
        }
        Event.Finished finished = (Event.Finished) event;
        JsonLine line = task("stage", finished.stage(), finished.host())
                .with("result", finished.result().label())
                .with("seconds", finished.took());
        return finished.reason().isEmpty() ? line : line.with("reason", finished.reason());
    }

    public static JsonLine finding(@Nullable String stage, Finding finding) {
        return new JsonLine("finding")
                .with("id", finding.id())
                .with("severity", finding.severity().label())
                .with("host", finding.host())
                .with("stage", stage)
                .with("message", finding.message())
                .with("evidence", finding.evidence())
                .with("fix", finding.fix())
                .with("from", finding.from())
                .with("then", finding.then())
                .with("waived", finding.waived());
    }

    public static JsonLine task(String event, String stage, @Nullable String host) {
        return new JsonLine(event).with("stage", stage).with("host", host);
    }

    /** All of a journal's lines; none if no such file can be seen. */
    static List<JsonNode> readIfAny(Path file) throws IOException {
        return Files.isRegularFile(file) ? read(file, Integer.MAX_VALUE) : List.of();
    }

    /** The lines that are not blank. A crash can leave any bytes at the end, so one that is not JSON has no fields. */
    static List<JsonNode> read(Path file, int most) throws IOException {
        try (BufferedReader text =
                new BufferedReader(new InputStreamReader(Files.newInputStream(file), StandardCharsets.UTF_8))) {
            return text.lines()
                    .filter(line -> !line.isBlank())
                    .limit(most)
                    .map(JsonLine::parse)
                    .toList();
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    /** The line that says what a journal records. */
    static JsonNode header(Path file) throws IOException {
        List<JsonNode> first = Files.isRegularFile(file) ? read(file, 1) : List.of();
        return first.isEmpty() ? MissingNode.getInstance() : first.get(0);
    }

    /** Empty if the line has none, or one that this release does not know. */
    static Optional<Result> result(JsonNode line) {
        return Stream.of(Result.values())
                .filter(known -> known.label().equals(line.path("result").textValue()))
                .findAny();
    }

    private static JsonNode parse(String line) {
        try {
            return Documents.parse(line);
        } catch (IllegalArgumentException torn) {
            return MissingNode.getInstance();
        }
    }

    /** Durations become seconds, collections become arrays, and what JSON has no type for becomes its text. */
    public JsonLine with(String name, @Nullable Object value) {
        fields.put(name, value);
        return this;
    }

    public String text() {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = JSON.createGenerator(text)) {
            json.writeStartObject();
            for (Map.Entry<String, @Nullable Object> field : fields.entrySet()) {
                json.writeFieldName(field.getKey());
                write(json, field.getValue());
            }
            json.writeEndObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    private static void write(JsonGenerator json, @Nullable Object value) throws IOException {
        if (value == null) {
            json.writeNull();
        } else if (value instanceof Boolean flag) {
            json.writeBoolean(flag);
        } else if (value instanceof Integer number) {
            json.writeNumber(number);
        } else if (value instanceof Long number) {
            json.writeNumber(number);
        } else if (value instanceof Duration duration) {
            json.writeNumber(BigDecimal.valueOf(duration.toMillis(), 3).setScale(2, RoundingMode.HALF_UP));
        } else if (value instanceof Collection<?> items) {
            json.writeStartArray();
            for (Object item : items) {
                write(json, item);
            }
            json.writeEndArray();
        } else {
            json.writeString(value.toString());
        }
    }
}
