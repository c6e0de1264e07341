package provision.report;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import provision.journal.RecordedRun.Attempt;

/**
 * The tasks that determined a run's length. A journal does not say what a task waited for, but the scheduler starts
 * one as soon as it can, so it is taken to be whatever ended last before that.
 */
final class PageChain {
    /** Tasks that end this close together cannot be told apart as causes. */
    private static final long TIE_MILLIS = 25;

    private PageChain() {}

    static List<Attempt> of(List<Attempt> attempts) {
        List<Attempt> chain = new ArrayList<>();
        Optional<Attempt> link = lastBy(attempts, Long.MAX_VALUE, null);
        while (link.isPresent()) {
            chain.add(link.get());
            link = lastBy(attempts, link.get().start(), link.get().task().host());
        }
        Collections.reverse(chain);
        return chain;
    }

    /** Of those that tie, the one on the given host, or else the longest. */
    private static Optional<Attempt> lastBy(List<Attempt> attempts, long time, @Nullable String host) {
        List<Attempt> ended = attempts.stream()
                .filter(attempt -> attempt.took() > 0 && attempt.end() <= time)
                .toList();
        long last = ended.stream().mapToLong(Attempt::end).max().orElse(0);
        return ended.stream()
                .filter(attempt -> last - attempt.end() <= TIE_MILLIS)
                .max(Comparator.comparing((Attempt attempt) ->
                                host != null && host.equals(attempt.task().host()))
                        .thenComparingLong(Attempt::took));
    }

    /** Joins neighbours of one stage, such as the hosts of a rolling change. */
    static List<List<Attempt>> steps(List<Attempt> chain) {
        List<List<Attempt>> steps = new ArrayList<>();
        String stage = null;
        for (Attempt link : chain) {
            if (!link.task().stage().equals(stage)) {
                stage = link.task().stage();
                steps.add(new ArrayList<>());
            }
            steps.get(steps.size() - 1).add(link);
        }
        return steps;
    }
}
