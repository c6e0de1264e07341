package provision.maintenance;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import provision.host.Script;
import provision.plan.Change;
import provision.plan.Machine;
import provision.plan.Need;
import provision.plan.Site;
import provision.plan.Stage;
import provision.plan.StageSpec;
import provision.plan.TextFile;
import provision.plan.Work;

/**
 * How far a command has come that visits each host once. A reboot or a restart leaves no state to compare, so the hosts
 * keep a mark from its start to its end, and the same command again skips those that are done.
 *
 * @param command as typed, without what does not change its meaning
 */
record Campaign(String command) {
    static final String DUE = "due";
    private static final String DONE = "done";
    private static final String RECORD = "maintenance";

    /** A halted run may be given up. A later one is then new work, also for the hosts that were done. */
    private static final Duration SHELF_LIFE = Duration.ofDays(1);

    private String key() {
        return TextFile.sha256(command).substring(0, 16);
    }

    /** How far the run that this one continues came on the host. */
    String progress(Site site, Machine host) {
        boolean resuming = site.targeted().stream()
                .anyMatch(each ->
                        mark(site, each).filter(state -> !state.equals(DONE)).isPresent());
        return mark(site, host).filter(any -> resuming).orElse(DUE);
    }

    boolean isDone(Site site, Machine host) {
        return progress(site, host).equals(DONE);
    }

    private Optional<String> mark(Site site, Machine host) {
        String[] words = host.facts().maintenance().split(" ", 3);
        return words.length == 3
                        && words[0].equals(key())
                        && words[1].matches("\\d{1,12}")
                        && Instant.ofEpochSecond(Long.parseLong(words[1]))
                                .plus(SHELF_LIFE)
                                .isAfter(site.clock().instant())
                ? Optional.of(words[2])
                : Optional.empty();
    }

    Change note(Site site, String state) {
        return Change.of(
                "note how far the host has come",
                Script.of(
                        "write-record",
                        RECORD,
                        key() + " " + site.clock().instant().getEpochSecond() + " " + state));
    }

    /** The stage, between one that marks every host and one that takes the marks away. */
    List<Stage> around(StageSpec stage) {
        Stage begin = StageSpec.of(
                        "begin",
                        "Notes on each host that it is due",
                        stage.roles(),
                        (site, host) ->
                                progress(site, host).equals(DUE) ? Work.NONE.record(host, note(site, DUE)) : Work.NONE)
                .on(stage::runsOn);
        Stage work = stage.needing(Need.all(begin.name()))
                .doing((site, host) -> isDone(site, host)
                        ? Work.skip("done by the run that this one continues")
                        : stage.describe(site, host).afterwards(Work.NONE.record(host, note(site, DONE))));
        Stage finish = StageSpec.of(
                        "finish",
                        "Removes those notes",
                        stage.roles(),
                        (site, host) -> Work.NONE.record(
                                host, Change.of("remove that note", Script.of("write-record", RECORD))))
                .on(stage::runsOn)
                .needing(Need.all(stage.name()));
        return List.of(begin, work, finish);
    }

    /** The hosts that are still to do, for a question. */
    String hosts(Site site, Predicate<Machine> concerned) {
        Map<Boolean, String> names = site.targeted().stream()
                .filter(concerned)
                .collect(Collectors.partitioningBy(
                        host -> isDone(site, host), Collectors.mapping(Machine::name, Collectors.joining(", "))));
        String done = names.getOrDefault(true, "");
        return names.get(false) + (done.isEmpty() ? "" : " (a run that was cut short has done " + done + ")");
    }
}
