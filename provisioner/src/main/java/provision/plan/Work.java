package provision.plan;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import provision.diagnostic.Finding;
import provision.host.Observations;
import provision.host.Observer;
import provision.host.Probe;

/** A stage's steps on one host, in order. */
public record Work(List<Step> steps) {
    public static final Work NONE = new Work(List.of());

    /** Ends the stage as skipped. */
    public static Work skip(String reason, Finding... findings) {
        return NONE.and(new Step.Skip(reason, List.of(findings)));
    }

    public Work want(Resource... resources) {
        return want(List.of(resources));
    }

    public Work want(List<? extends Resource> resources) {
        return and(new Step.Converge(List.copyOf(resources)));
    }

    public Work run(Service... services) {
        return and(new Step.Run(List.of(services), Step.Start.AS_DESCRIBED));
    }

    public Work runAsDefined(Service service) {
        return and(new Step.Run(List.of(service), Step.Start.AS_DEFINED));
    }

    public Work restart(Service service) {
        return and(new Step.Run(List.of(service), Step.Start.ANEW));
    }

    public Work afterwards(Work work) {
        return and(new Step.Afterwards(work));
    }

    public Work expect(Expectation expectation) {
        return and(new Step.Expect(expectation, null, Step.When.ALWAYS));
    }

    public Work expectOn(Machine host, Expectation expectation) {
        return and(new Step.Expect(expectation, host, Step.When.ALWAYS));
    }

    public Work require(Expectation expectation) {
        return and(new Step.Expect(expectation, null, Step.When.RUN));
    }

    public Work watch(Expectation expectation) {
        return and(new Step.Expect(expectation, null, Step.When.STATUS));
    }

    public Work inspect(Function<Observer, List<Finding>> inspection) {
        return and(new Step.Inspect(inspection));
    }

    public Work then(String description, Probe<?> probe, Function<Observations, Work> next) {
        return then(description, List.of(probe), next);
    }

    public Work then(String description, List<Probe<?>> probes, Function<Observations, Work> next) {
        return and(new Step.Then(description, probes, next));
    }

    public Work act(String description, ActionContext.Action action) {
        return and(new Step.Act(description, false, action));
    }

    public Work disturb(String description, ActionContext.Action action) {
        return and(new Step.Act(description, true, action));
    }

    public Work change(Machine host, Change change) {
        return act(change.description(), context -> context.apply(host, change));
    }

    /** A note for a later run. It is no change that the operator hears of. */
    public Work record(Machine host, Change note) {
        return act("", context -> context.apply(host, note));
    }

    public Work and(Step step) {
        return and(new Work(List.of(step)));
    }

    public Work and(Work more) {
        return new Work(Stream.concat(steps.stream(), more.steps.stream()).toList());
    }

    /** Those that it wants whatever is observed. */
    public List<Resource> resources() {
        return steps.stream()
                .flatMap(
                        step -> step instanceof Step.Converge converge ? converge.resources().stream() : Stream.empty())
                .toList();
    }
}
