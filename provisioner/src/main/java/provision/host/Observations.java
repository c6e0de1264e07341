package provision.host;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import provision.diagnostic.Observation;
import provision.ssh.Output;

/** The answers to a batch of probes. Probes with the same script share one answer. */
public record Observations(Map<Script, Output> outputs) {
    public static final Observations NONE = new Observations(Map.of());

    public <T> Observation<T> get(Probe<T> probe) {
        Output output = outputs.get(probe.script());
        if (output == null) {
            return Observation.unknown("the host gave no answer");
        }
        try {
            return probe.reader().apply(output);
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            return Observation.unknown("the answer could not be read: " + e.getMessage());
        }
    }

    public <T> Optional<T> known(Probe<T> probe, String what) {
        return get(probe).known(what);
    }

    public Observations and(Observations more) {
        Map<Script, Output> all = new HashMap<>(outputs);
        all.putAll(more.outputs);
        return new Observations(all);
    }

    /** Answers can hold keys. */
    @Override
    public String toString() {
        return outputs.size() + " observations";
    }
}
