package provision.checks;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import provision.artifacts.Answer;
import provision.artifacts.Versions;
import provision.diagnostic.Finding;
import provision.diagnostic.Observation;
import provision.host.HostRecord;
import provision.host.Observations;
import provision.host.Observer;
import provision.host.Probe;
import provision.host.Script;
import provision.plan.Machine;
import provision.plan.Site;
import provision.ssh.Output;

/** Starts each installed binary once, so that one that cannot run is named before a service depends on it. */
public final class BinariesRun {
    private static final String ID = "binary-unusable";
    private static final int TIMED_OUT = 124;
    private static final int NOT_EXECUTABLE = 126;
    private static final int NOT_FOUND = 127;

    private BinariesRun() {}

    public static List<Finding> onHost(Site site, Machine host, Observer observer) {
        Probe<String> verified = HostRecord.verified();
        // Any change removes that mark. While it stands, these very files have served a working cluster.
        if (observer.observe(List.of(verified)).get(verified).isPresent()) {
            return List.of();
        }
        return at(host::binary, site.binaries(host), site, host, observer);
    }

    /** Tries the binaries with these names, wherever {@code path} puts them on the host. */
    public static List<Finding> at(
            UnaryOperator<String> path, List<String> names, Site site, Machine host, Observer observer) {
        List<Offered> binaries = Offered.to(site, host).stream()
                .filter(offered -> names.contains(offered.name()))
                .toList();
        Observations seen = observer.observe(
                binaries.stream().map(offered -> probe(path, offered)).toList());
        return binaries.stream()
                .flatMap(offered ->
                        judge(site, path.apply(offered.name()), offered, seen.get(probe(path, offered))).stream())
                .toList();
    }

    private static Probe<Output> probe(UnaryOperator<String> path, Offered offered) {
        List<String> command = new ArrayList<>(List.of(path.apply(offered.name())));
        command.addAll(Versions.question(offered.name()).orElse(List.of("--version")));
        return Probe.raw(Script.of("try-binary", command));
    }

    private static Optional<Finding> judge(Site site, String path, Offered offered, Observation<Output> seen) {
        Answer answer = seen.fold(
                output -> new Answer(output.status(), (output.stdout() + output.stderr()).strip()),
                why -> new Answer(TIMED_OUT, why));
        if (answer.status() == 0) {
            // Where the controller could read the version, preflight has judged it.
            return offered.binary().version().isPresent()
                    ? Optional.empty()
                    : Versions.printed(answer)
                            .flatMap(found -> BinaryVersions.mismatch(site.cluster(), List.of(offered), found));
        }
        String evidence = path + " ended with status " + answer.status()
                + answer.text().lines().limit(4).map(line -> "\n" + line).collect(Collectors.joining());
        if (!answer.refused() && answer.status() != NOT_EXECUTABLE && answer.status() != NOT_FOUND) {
            return Optional.of(Finding.unknown(ID, offered.name() + " did not tell its version on the host")
                    .seen(evidence)
                    .fix("make sure that " + offered.binary().path() + " is the program that its name says"));
        }
        return Optional.of(Finding.error(ID, offered.name() + " cannot run on the host")
                .seen(evidence)
                .from(offered.origin())
                .fix(remedy(offered, answer)));
    }

    private static String remedy(Offered offered, Answer answer) {
        if (answer.text().matches("(?s).*(Permission denied|not permitted).*")) {
            return "let programs run from that folder: look for noexec in `findmnt`, and for denials by SELinux or fapolicyd";
        }
        if (answer.text().matches("(?s).*(microarchitecture|ISA level|Illegal instruction).*")) {
            return "give the machine a newer CPU model (for a VM, the host's), or use a build for older processors";
        }
        return "replace " + offered.binary().path() + " with a static build, or with one made for this distribution";
    }
}
