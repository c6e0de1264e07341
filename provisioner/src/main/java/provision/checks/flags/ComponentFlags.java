package provision.checks.flags;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import provision.artifacts.Answer;
import provision.artifacts.Binary;
import provision.cluster.Flag;
import provision.components.ComponentDaemon;
import provision.components.Daemons;
import provision.diagnostic.Finding;
import provision.host.Observations;
import provision.host.Observer;
import provision.host.Probe;
import provision.host.Script;
import provision.plan.Check;
import provision.plan.Machine;
import provision.plan.Site;
import provision.plan.Work;
import provision.ssh.Output;

/** Has each daemon's flags judged by the very binary that will run: on the controller if it runs there, else on the host. */
public final class ComponentFlags implements Check {
    /** Hosts that differ only in their own name and address need only one question. */
    private record Question(ComponentDaemon daemon, String arch, boolean container, List<Flag> users) {}

    @Override
    public List<Finding> judgeTogether(Site site, Map<String, Observations> seen) {
        Map<Question, List<Machine>> askers = new LinkedHashMap<>();
        for (Machine host : site.targeted()) {
            for (ComponentDaemon daemon : Daemons.components(site, host)) {
                if (site.binary(daemon.name(), host).isEmpty()) {
                    continue;
                }
                // A flag that repeats ours on one host overrides it on another.
                List<Flag> users = daemon.flags(site, host).stream()
                        .filter(flag -> flag.origin() != null)
                        .toList();
                Question question =
                        new Question(daemon, host.facts().arch(), host.facts().container(), users);
                askers.computeIfAbsent(question, key -> new ArrayList<>()).add(host);
            }
        }
        return askers.entrySet().parallelStream()
                .flatMap(entry -> {
                    Machine first = entry.getValue().get(0);
                    ComponentDaemon daemon = entry.getKey().daemon();
                    return site.binary(daemon.name(), first).stream()
                            .flatMap(binary -> review(site, first, daemon, binary::run).stream())
                            .flatMap(finding -> entry.getValue().stream().map(host -> finding.on(host.name())));
                })
                .toList();
    }

    /** Asks the host's binaries about the flags that preflight could not ask them about. */
    public static Work checked(Site site, Machine host, List<ComponentDaemon> daemons) {
        return daemons.isEmpty() ? Work.NONE : Work.NONE.inspect(observer -> onHost(site, host, daemons, observer));
    }

    /** The errors that only the host's copy of a binary can reveal. Preflight has given the warnings. */
    public static List<Finding> onHost(Site site, Machine host, List<ComponentDaemon> daemons, Observer observer) {
        return reviewOnHost(
                "",
                site,
                host,
                daemons.stream()
                        .filter(daemon ->
                                !host.node().extraFlags(daemon.component()).isEmpty())
                        .toList(),
                observer);
    }

    /** Likewise for new binaries that wait in a folder within {@code bin_dir}, which may have dropped a flag of ours too. */
    public static List<Finding> staged(
            String folder, Site site, Machine host, List<ComponentDaemon> daemons, Observer observer) {
        return reviewOnHost(folder + "/", site, host, daemons, observer);
    }

    private static List<Finding> reviewOnHost(
            String prefix, Site site, Machine host, List<ComponentDaemon> daemons, Observer observer) {
        return daemons.stream()
                .filter(daemon -> site.requireBinary(daemon.name(), host)
                        .run(List.of("--version"))
                        .isEmpty())
                .flatMap(daemon ->
                        review(site, host, daemon, arguments -> ask(observer, prefix + daemon.name(), arguments))
                                .stream())
                .filter(Finding::blocks)
                .toList();
    }

    private static Optional<Answer> ask(Observer observer, String program, List<String> arguments) {
        Probe<Output> probe = Probe.raw(Script.of(
                "run", Stream.concat(Stream.of(program), arguments.stream()).toList()));
        // From 124 up the status is the shell's: the binary did not get to answer.
        return observer.observe(List.of(probe))
                .get(probe)
                .ignoringUnknown()
                .filter(output -> output.status() < 124)
                .map(output -> new Answer(output.status(), output.stdout() + output.stderr()));
    }

    private static List<Finding> review(
            Site site, Machine host, ComponentDaemon daemon, Function<List<String>, Optional<Answer>> ask) {
        String version =
                site.binary(daemon.name(), host).flatMap(Binary::version).orElse(null);
        return FlagReview.review(daemon.component(), version, daemon.flags(site, host), ask);
    }
}
