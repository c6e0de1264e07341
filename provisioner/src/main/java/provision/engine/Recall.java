package provision.engine;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import provision.host.Observations;
import provision.host.Observer;
import provision.host.Probe;
import provision.host.Script;
import provision.plan.Machine;
import provision.ssh.Output;

/**
 * The answers that this run has had so far, for as long as it has found nothing to do. They can only spare a question
 * whose answer is "all is well": whoever reads anything else in them ends the recall, and asks the host.
 */
final class Recall {
    private static final long SHELF_LIFE = Duration.ofSeconds(20).toNanos();

    private final Map<Question, Answer> answers = new ConcurrentHashMap<>();

    /** The host is null for the API. */
    private record Question(@Nullable String host, Script script) {
        static Question of(Machine host, Probe<?> probe) {
            return new Question(probe.onApi() ? null : host.name(), probe.script());
        }
    }

    private record Answer(Output output, long nanos) {}

    /** Asks only what is not known. */
    Observations observe(Machine host, List<? extends Probe<?>> probes, Observer observer) {
        long now = System.nanoTime();
        Map<Script, Output> known = new HashMap<>();
        List<Probe<?>> open = new ArrayList<>();
        for (Probe<?> probe : probes) {
            Answer answer = answers.get(Question.of(host, probe));
            if (answer != null && now - answer.nanos() < SHELF_LIFE) {
                known.put(probe.script(), answer.output());
            } else {
                open.add(probe);
            }
        }
        Observations fresh = open.isEmpty() ? Observations.NONE : observer.observe(open);
        for (Probe<?> probe : open) {
            Output output = fresh.outputs().get(probe.script());
            if (output != null) {
                answers.put(Question.of(host, probe), new Answer(output, now));
            }
        }
        return fresh.and(new Observations(known));
    }

    /** Takes the answer to a wide question for those to its parts. */
    void spread(Machine host, Probe.Wide wide) {
        Question question = Question.of(host, wide.probe());
        Answer whole = answers.get(question);
        if (whole == null
                || new Observations(Map.of(question.script(), whole.output()))
                        .get(wide.probe())
                        .value()
                        .isEmpty()) {
            return;
        }
        wide.parts()
                .apply(whole.output().stdout())
                .forEach((script, text) -> answers.put(
                        new Question(question.host(), script), new Answer(new Output(0, text, ""), whole.nanos())));
    }
}
