package provision.engine;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.plan.Change;

/** Takes the lease on every host, all at once, and waits for what an earlier run left going on there. */
final class Bid {
    /** Of two runs that start together, the one that got the first host gives the other this long to back off. */
    private static final Duration CONTEST = Duration.ofSeconds(5);

    private static final Duration LEFTOVERS = Change.USUAL_LIMIT.plusSeconds(30);
    private static final Duration SPEAK_UP = Duration.ofSeconds(10);

    private final Predicate<Holder> dead;
    private final Parallel parallel;
    private final Reporter reporter;
    private final List<Finding> findings = new CopyOnWriteArrayList<>();

    /** Another run has the hosts. */
    static final class Refused extends RuntimeException {
        private static final long serialVersionUID = 1L;

        private final transient List<Finding> findings;

        Refused(List<Finding> findings) {
            this.findings = findings;
        }

        List<Finding> findings() {
            return findings;
        }
    }

    Bid(Predicate<Holder> dead, Parallel parallel, Reporter reporter) {
        this.dead = dead;
        this.parallel = parallel;
        this.reporter = reporter;
    }

    /**
     * Returns what there is to say of the hosts.
     *
     * @param claims in an order that every run agrees on
     */
    List<Finding> place(List<Claim> claims) throws InterruptedException {
        long start = System.nanoTime();
        Duration nextWord = Duration.ofSeconds(1);
        List<Claim> open = claims;
        while (true) {
            Map<Claim, Claim.Answer> unsettled = new LinkedHashMap<>();
            parallel.map(open, this::take)
                    .forEach((claim, answer) -> answer.filter(
                                    said -> !said.ours() || !said.busy().isEmpty())
                            .ifPresent(said -> unsettled.put(claim, said)));
            if (unsettled.isEmpty()) {
                return findings;
            }
            Duration waited = Duration.ofNanos(System.nanoTime() - start);
            boolean contested = unsettled.values().stream().anyMatch(answer -> !answer.ours());
            boolean ahead = claims.stream()
                    .filter(claim -> claim.isTaken() || unsettled.containsKey(claim))
                    .limit(1)
                    .allMatch(Claim::isTaken);
            if (!ahead || waited.compareTo(contested ? CONTEST : LEFTOVERS) > 0) {
                throw new Refused(contested ? held(unsettled) : busy(unsettled));
            }
            if (waited.compareTo(nextWord) >= 0) {
                unsettled.forEach((claim, answer) -> answer.busy()
                        .forEach(change -> reporter.emit(new Event.Waiting(
                                "preflight", claim.host(), "a change of an earlier run to end: " + change, waited))));
                nextWord = waited.plus(SPEAK_UP);
            }
            open = List.copyOf(unsettled.keySet());
            Thread.sleep(Math.min(1000, 100 + waited.toMillis() / 10));
        }
    }

    private Optional<Claim.Answer> take(Claim claim) {
        try {
            Claim.Answer answer = claim.take("");
            Optional<Holder> gone =
                    answer.ours() ? Optional.empty() : answer.other().filter(dead);
            if (gone.isPresent()) {
                answer = claim.take(gone.get().token());
            }
            if (answer.ours()) {
                String why = gone.isPresent() ? "that process has ended" : "its lock has expired";
                answer.other()
                        .ifPresent(
                                earlier -> findings.add(takenOver(earlier, why).on(claim.host())));
            }
            return Optional.of(answer);
        } catch (Failure failure) {
            findings.addAll(failure.findings());
            return Optional.empty();
        }
    }

    private static Finding takenOver(Holder earlier, String why) {
        return Finding.info("lease-taken-over", "an earlier run did not finish, and this one takes its place")
                .seen(earlier.describe() + "\n" + why)
                .fix("nothing: this run goes on from what the hosts have");
    }

    private static List<Finding> held(Map<Claim, Claim.Answer> answers) {
        // One figure for all hosts, so that their findings are shown as one.
        long left = answers.values().stream()
                .mapToLong(Claim.Answer::secondsLeft)
                .max()
                .orElse(0);
        List<Finding> held = new ArrayList<>();
        answers.forEach((claim, answer) -> {
            if (!answer.ours()) {
                held.add(Finding.error("lease-held", "another run holds the hosts")
                        .on(claim.host())
                        .seen(answer.other().map(Holder::describe).orElse("the lock names no holder")
                                + "\nits lock expires in " + left + " s, unless that run renews it")
                        .fix("wait for that run to end, or stop it; if it has died, wait for its lock to expire"));
            }
        });
        return held;
    }

    private static List<Finding> busy(Map<Claim, Claim.Answer> answers) {
        return answers.entrySet().stream()
                .map(entry -> Finding.error("lease-held", "a change of an earlier run is still going on")
                        .on(entry.getKey().host())
                        .seen(String.join("\n", entry.getValue().busy()))
                        .fix("see on the host what that process waits for; once it has ended, run again"))
                .toList();
    }
}
