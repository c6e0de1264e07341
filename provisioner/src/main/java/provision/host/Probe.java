package provision.host;

import java.time.Duration;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import provision.diagnostic.Observation;
import provision.ssh.Output;

/**
 * A script that changes nothing, and how to read its answer.
 *
 * @param onApi whether it runs on any control-plane host that answers, instead of the host at hand
 * @param wide a wider question that answers this one too, for when many of its kind are asked at once
 */
public record Probe<T>(
        Script script,
        Duration limit,
        boolean onApi,
        Function<Output, Observation<T>> reader,
        @Nullable Wide wide) {
    private static final int ABSENT = 66;
    static final Duration USUAL_LIMIT = Duration.ofSeconds(30);

    /**
     * One question in place of many.
     *
     * @param parts what each narrow script would have printed, given the wide one's output
     */
    public record Wide(Probe<?> probe, Function<String, Map<Script, String>> parts) {}

    public Probe(Script script, Duration limit, boolean onApi, Function<Output, Observation<T>> reader) {
        this(script, limit, onApi, reader, null);
    }

    /** Exit 0 is present and parsed, exit 66 is absent, and anything else is unknown. */
    public static <T> Probe<T> of(Script script, Function<String, T> parser) {
        return new Probe<>(script, USUAL_LIMIT, false, output -> switch (output.status()) {
            case 0 -> Observation.present(parser.apply(output.stdout()));
            case ABSENT -> Observation.absent();
            default -> Observation.unknown(output.complaint());
        });
    }

    /** For a script that prints a key, a space and a value on each line. */
    public static Probe<Fields> fields(Script script) {
        return of(script, text -> Fields.parse(text, ' '));
    }

    public static Probe<String> text(Script script) {
        return of(script, String::strip);
    }

    /** Status and output as they are, for a command whose failure is the answer. */
    public static Probe<Output> raw(Script script) {
        return new Probe<>(script, USUAL_LIMIT, false, Observation::present);
    }

    public static Probe<String> exists(String path) {
        return text(Script.of("exists", path));
    }

    public <U> Probe<U> map(Function<T, U> function) {
        return new Probe<>(script, limit, onApi, output -> reader.apply(output).map(function), wide);
    }

    public Probe<T> within(Duration other) {
        return new Probe<>(script, other, onApi, reader, wide);
    }

    public Probe<T> viaApi() {
        return new Probe<>(script, limit, true, reader, wide);
    }

    public Probe<T> partOf(Wide whole) {
        return new Probe<>(script, limit, onApi, reader, whole);
    }
}
