package provision.playbook;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import provision.cluster.Node;
import provision.cluster.Role;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;
import provision.inventory.Value;
import provision.plan.Machine;
import provision.plan.Need;
import provision.plan.Resource;
import provision.plan.Site;
import provision.plan.Stage;
import provision.plan.Step;
import provision.plan.Work;

/**
 * A stage that the user wrote.
 *
 * @param origin the line of its groups
 * @param wanted each host's resources; empty until the stage is {@linkplain Binding bound} to an inventory
 */
record OwnStage(
        String name, List<String> groups, Origin origin, List<OwnStep> steps, Map<String, List<Resource>> wanted)
        implements Stage {
    private static final List<String> KINDS = List.of("copy", "template", "command", "service", "sysctl");

    static OwnStage read(String name, PlaybookMap keys) {
        keys.holds(
                "name",
                name.matches("[A-Za-z0-9][\\w-]{0,62}") && !name.equals("preflight"),
                "a stage cannot be named \"" + name + "\"",
                "use letters, digits, - and _, as in node-tuning; \"preflight\" is taken");
        List<String> groups = keys.list("groups").stream()
                .map(group -> group instanceof Value.Scalar scalar ? scalar.text() : group.kind())
                .toList();
        keys.holds(
                "groups",
                !groups.isEmpty() || keys.has("hosts"),
                "the stage " + name + " has no groups",
                "add inventory groups, as in \"groups: [kube_node]\" or \"groups: [all]\"");
        List<OwnStep> steps = new ArrayList<>();
        List<String> files = new ArrayList<>();
        for (Value item : keys.list("steps")) {
            if (item instanceof Value.Mapping map) {
                step(name, new PlaybookMap(map, keys.findings()), files).ifPresent(steps::add);
            } else {
                keys.findings()
                        .add(Finding.error("playbook-invalid", "a step is not a map")
                                .seen(item.kind())
                                .from(item.origin())
                                .fix("start it with one of " + String.join(", ", KINDS) + " and a colon"));
            }
        }
        return new OwnStage(name, groups, keys.origin("groups"), List.copyOf(steps), Map.of());
    }

    /** @param files the stage's files so far, to which a file step adds its own */
    private static Optional<OwnStep> step(String stage, PlaybookMap step, List<String> files) {
        List<String> given = step.map().entries().keySet().stream()
                .filter(key -> KINDS.contains(kind(key)))
                .toList();
        if (given.size() != 1) {
            int before = step.findings().size();
            if (given.isEmpty()) {
                step.only(Stream.concat(Stream.of("name"), KINDS.stream()).toList());
            }
            step.holds(
                    "name",
                    step.findings().size() > before,
                    "a step must do exactly one thing",
                    "give it one of " + String.join(", ", KINDS) + "; each step starts with its own \"- \"");
            return Optional.empty();
        }
        String key = given.get(0);
        String kind = kind(key);
        Value arguments = Objects.requireNonNull(step.map().get(key));
        if (kind.equals("command") && arguments instanceof Value.Scalar) {
            step.only(Stream.concat(Stream.of("name", key), CommandStep.OPTIONS.stream())
                    .toList());
            return CommandStep.read(step.needs("a step", key), key);
        }
        step.only(List.of("name", key));
        if (!(arguments instanceof Value.Mapping map)) {
            step.refuse(
                    key,
                    kind + " takes a map",
                    "write each argument as \"key: value\", indented below it, and not as key=value");
            return Optional.empty();
        }
        PlaybookMap keys = new PlaybookMap(map, step.findings());
        return switch (kind) {
            case "command" ->
                CommandStep.read(
                        keys.only(Stream.concat(Stream.of("cmd"), CommandStep.OPTIONS.stream())
                                        .toList())
                                .needs(kind, "cmd"),
                        "cmd");
            case "service" -> ServiceStep.read(stage, keys, files);
            case "sysctl" -> SysctlStep.read(keys);
            default -> FileStep.read(kind, keys, files);
        };
    }

    private static String kind(String key) {
        return key.replaceFirst("^ansible\\.(builtin|posix)\\.", "");
    }

    OwnStage wanting(Map<String, List<Resource>> resources) {
        return new OwnStage(name, groups, origin, steps, Map.copyOf(resources));
    }

    @Override
    public String summary() {
        return "Runs " + steps.size() + (steps.size() == 1 ? " step" : " steps") + " of " + origin.file();
    }

    @Override
    public Set<Role> roles() {
        return Role.ALL;
    }

    @Override
    public boolean runsOn(Node node) {
        return wanted.containsKey(node.name());
    }

    @Override
    public List<Need> needs() {
        return List.of();
    }

    /** Each resource is observed by itself, because the step above may have changed what it finds. */
    @Override
    public Work describe(Site site, Machine host) {
        return new Work(wanted.getOrDefault(host.name(), List.of()).stream()
                .<Step>map(resource -> new Step.Converge(List.of(resource)))
                .toList());
    }
}
