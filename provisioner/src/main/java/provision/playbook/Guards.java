package provision.playbook;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import provision.checks.NamedChecks;
import provision.diagnostic.Finding;
import provision.host.Probe;
import provision.host.Script;
import provision.inventory.Value;
import provision.plan.Expectation;
import provision.plan.Machine;
import provision.plan.Site;
import provision.plan.Step;
import provision.plan.Work;
import provision.ssh.Output;

/** The checks that a playbook puts before and after a stage. */
record Guards(List<Guard> before, List<Guard> after) {
    static final Guards NONE = new Guards(List.of(), List.of());

    /** A check, on the hosts that it concerns. */
    @FunctionalInterface
    interface Guard {
        Optional<Expectation> on(Site site, Machine host);
    }

    static Guards read(PlaybookMap stage) {
        return new Guards(read(stage, "before"), read(stage, "after"));
    }

    Work before(Site site, Machine host) {
        return checks(before, site, host, Step.When.RUN);
    }

    Work after(Site site, Machine host) {
        return checks(after, site, host, Step.When.ALWAYS);
    }

    private static Work checks(List<Guard> guards, Site site, Machine host, Step.When when) {
        return new Work(guards.stream()
                .flatMap(guard -> guard.on(site, host).stream())
                .<Step>map(check -> new Step.Expect(check, null, when))
                .toList());
    }

    private static List<Guard> read(PlaybookMap stage, String when) {
        List<Guard> guards = new ArrayList<>();
        for (Value item : stage.list(when)) {
            if (item instanceof Value.Mapping map) {
                command(new PlaybookMap(map, stage.findings()), when).ifPresent(guards::add);
            } else if (item instanceof Value.Scalar id && NamedChecks.ids().contains(id.text())) {
                guards.add((site, host) -> NamedChecks.on(id.text(), site, host));
            } else {
                String id = item instanceof Value.Scalar scalar ? scalar.text() : item.kind();
                stage.findings()
                        .add(Finding.error(
                                        "playbook-invalid", "\"" + id + "\" is not a check that a playbook can ask for")
                                .seen("it can ask for " + String.join(", ", NamedChecks.ids()))
                                .from(item.origin())
                                .fix(Playbook.suggest(
                                        id,
                                        NamedChecks.ids(),
                                        "use one of these, or a command: \"- command: test -d /data\"")));
            }
        }
        return List.copyOf(guards);
    }

    private static Optional<Guard> command(PlaybookMap keys, String when) {
        keys.only(List.of("name", "command", "cmd", "wait"));
        String key = keys.has("cmd") ? "cmd" : "command";
        keys.needs("a check", key);
        Optional<String> name = keys.text("name");
        Duration wait = Duration.ofSeconds(keys.seconds("wait", 3600).orElse(0));
        return keys.text(key).map(command -> {
            String title = name.orElse(CommandStep.title(command));
            Probe<Output> probe = Probe.raw(Script.of("step-test", command, "/"));
            Expectation check = Expectation.of("the check \"" + title + "\"", List.of(probe), seen -> {
                        Output answer = seen.known(probe, title).orElseThrow();
                        return answer.ok()
                                ? List.of()
                                : List.of(Finding.error(
                                                "playbook-check",
                                                "the " + when + " check \"" + title + "\" does not pass")
                                        .seen(answer.complaint())
                                        .from(keys.origin(key))
                                        .fix("as root on the host, this must exit 0: " + command.strip()));
                    })
                    .within(wait);
            return (site, host) -> Optional.of(check);
        });
    }
}
