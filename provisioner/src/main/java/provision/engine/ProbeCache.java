package provision.engine;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
final class ProbeCache {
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
        Map<Script, Output> known = new HashMap<>();
        List<Probe<?>> open = new ArrayList<>();
        for (Probe<?> probe : probes) {
            answer(host, probe).ifPresentOrElse(output -> known.put(probe.script(), output), () -> open.add(probe));
        }
        Observations recalled = new Observations(known);
        return open.isEmpty() ? recalled : recalled.and(observer.observe(open));
    }

    /** Empty unless all are known. */
    Optional<Observations> known(Machine host, List<? extends Probe<?>> probes) {
        Observations seen = observe(host, probes, open -> Observations.NONE);
        return Optional.of(seen)
                .filter(all -> probes.stream().allMatch(probe -> seen.outputs().containsKey(probe.script())));
    }

    /** @param asked by {@link System#nanoTime} */
    void keep(Machine host, List<? extends Probe<?>> probes, Observations seen, long asked) {
        for (Probe<?> probe : probes) {
            Output output = seen.outputs().get(probe.script());
            if (output != null) {
                answers.put(Question.of(host, probe), new Answer(output, asked));
            }
        }
    }

    private Optional<Output> answer(Machine host, Probe<?> probe) {
        Probe.Wide wide = probe.wide();
        if (wide != null && !answers.containsKey(Question.of(host, probe))) {
            spread(Question.of(host, wide.probe()), wide);
        }
        return Optional.ofNullable(answers.get(Question.of(host, probe)))
                .filter(answer -> System.nanoTime() - answer.nanos() < SHELF_LIFE)
                .map(Answer::output);
    }

    /** Takes the answer to a wide question for those to its parts. */
    private void spread(Question question, Probe.Wide wide) {
        Answer whole = answers.get(question);
        if (whole == null
                || !new Observations(Map.of(question.script(), whole.output()))
                        .get(wide.probe())
                        .isPresent()) {
            return;
        }
        wide.parts()
                .apply(whole.output().stdout())
                .forEach((script, text) -> answers.put(
                        new Question(question.host(), script), new Answer(new Output(0, text, ""), whole.nanos())));
    }
}
