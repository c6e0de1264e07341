package provision.plan;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import provision.diagnostic.Finding;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;

/** Something that a host or the API should have. Dry run, apply and drift all come from this one description. */
public interface Resource {
    /** What it is, such as a path. */
    String name();

    List<Probe<?>> probes();

    /** What would make it so; nothing if it already is. */
    List<Change> compare(Observations seen);

    /** One that a single answer decides. The comparison is given nothing if the thing is absent. */
    static <T> Resource of(String name, Probe<T> probe, Function<Optional<T>, List<Change>> comparison) {
        record Probed(String name, List<Probe<?>> probes, Function<Observations, List<Change>> comparison)
                implements Resource {
            @Override
            public List<Change> compare(Observations seen) {
                return comparison.apply(seen);
            }
        }
        return new Probed(name, List.of(probe), seen -> comparison.apply(seen.known(probe, name)));
    }

    /** One whose script lists what is lacking, a thing on each line. */
    static Resource lacking(String name, Script list, Function<String, Change> remedy) {
        return of(
                name,
                Probe.text(list),
                things ->
                        things
                                .filter(text -> !text.isEmpty())
                                .map(text -> remedy.apply(text.replace("\n", ", ")))
                                .stream()
                                .toList());
    }

    /** The same, with its changes passed through a function. Its drift is as before. */
    default Resource adjusted(UnaryOperator<List<Change>> adjustment) {
        return new Adjusted(this, adjustment, true);
    }

    /** The same for a run, and nothing to {@code status}. */
    default Resource withoutDrift() {
        return new Adjusted(this, changes -> changes, false);
    }

    /** For a file that no daemon reads as it starts and that cannot hurt, so that no node waits for a turn. */
    default Resource atOnce() {
        return adjusted(changes -> changes.stream()
                .map(change -> change.writing("", change.diff()))
                .toList());
    }

    /** The same comparison, as {@code status} reports it. */
    default List<Finding> drift(Observations seen) {
        List<Change> changes = compare(seen);
        if (changes.isEmpty()) {
            return List.of();
        }
        boolean missing = changes.stream().anyMatch(Change::creates);
        return List.of(Finding.error("drift", name() + (missing ? " is missing" : " is not as the inventory describes"))
                .seen(changes.stream()
                        .map(change -> "`up` would " + change.description()
                                + (missing || change.diff().isEmpty() ? "" : "\n" + change.diff()))
                        .collect(Collectors.joining("\n")))
                .fix("let `up` put it right; to keep a change made by hand, move it into the inventory first"));
    }
}
