package provision.report;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import provision.engine.RecordedRun.Attempt;

/**
 * The tasks that determined a run's length. A journal does not say what a task waited for, but the scheduler starts
 * one as soon as it can, so it is taken to be whatever ended last before that.
 */
final class PageChain {
    private PageChain() {}

    /** @param attempts in the order in which they ended */
    static List<Attempt> of(List<Attempt> attempts) {
        List<Attempt> chain = new ArrayList<>();
        long before = Long.MAX_VALUE;
        for (int i = attempts.size() - 1; i >= 0; i--) {
            Attempt attempt = attempts.get(i);
            if (attempt.took() > 0 && attempt.end() <= before) {
                Attempt link = longestEndingWith(attempts, i);
                chain.add(link);
                before = link.start();
            }
        }
        Collections.reverse(chain);
        return chain;
    }

    /** Such as the unfinished tasks of a killed run, which all end with the journal. */
    private static Attempt longestEndingWith(List<Attempt> attempts, int index) {
        Attempt longest = attempts.get(index);
        for (int i = index - 1; i >= 0 && attempts.get(i).end() == longest.end(); i--) {
            longest = attempts.get(i).took() > longest.took() ? attempts.get(i) : longest;
        }
        return longest;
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
