package provision.playbook;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import provision.addons.Manifests;
import provision.addons.ManifestsStage;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;
import provision.diagnostic.Spelling;
import provision.inventory.Inventory;
import provision.inventory.Value;
import provision.inventory.YamlFile;
import provision.io.JarText;
import provision.plan.Stage;

/** Reads a playbook into its stages, in order. A playbook that contradicts what its stages need is refused. */
public final class Playbook {
    private static final String BUILT_IN = "playbooks/up.yaml";
    private static final List<String> PLAYBOOK_KEYS = List.of("stages", "add_stages", "manifests");
    private static final List<String> STAGE_KEYS = List.of("name", "groups", "steps", "before", "after");
    private static final Set<String> ANSIBLE_KEYS =
            Set.of("hosts", "tasks", "roles", "import_playbook", "ansible.builtin.import_playbook", "include");
    private static final String SHAPE = "write \"stages:\" and under it a list of entries such as \"- name: prepare\"";

    private final Map<String, Stage> catalogue = new LinkedHashMap<>();
    private final Map<String, Entry> listed = new LinkedHashMap<>();
    private final List<Finding> findings = new ArrayList<>();
    private boolean unnamed;

    private Playbook(List<Stage> stages) {
        stages.forEach(stage -> catalogue.put(stage.name(), stage));
    }

    /** The stages of {@code playbooks/up.yaml}, which is packed into the jar. */
    public static List<Stage> builtIn(List<Stage> catalogue) {
        return new Playbook(catalogue).resolve(YamlFile.parse(BUILT_IN, JarText.read(BUILT_IN)));
    }

    /**
     * Throws one failure with everything that is wrong with the file. The inventory is asked for only if the file has
     * mistakes, so that those which need it are reported too.
     */
    public static List<Stage> read(Path file, List<Stage> catalogue, Supplier<Optional<Inventory>> inventory) {
        Playbook playbook = new Playbook(catalogue);
        Value document = YamlFile.read(file);
        try {
            return playbook.resolve(document);
        } catch (Failure failure) {
            List<Finding> all = new ArrayList<>(failure.findings());
            try {
                if (!playbook.listed.isEmpty()) {
                    inventory.get().ifPresent(hosts -> Binding.of(playbook.stages(), hosts));
                }
            } catch (Failure more) {
                all.addAll(more.findings());
            }
            throw new Failure(all);
        }
    }

    private List<Stage> resolve(Value document) {
        if (isAnsible(document)) {
            throw new Failure(Finding.error(
                            "playbook-ansible", "this is an Ansible playbook, which provision cannot run")
                    .seen("it has plays with hosts, tasks, roles or imports")
                    .from(document.origin())
                    .fix("leave --playbook out: the built-in stages do what Kubespray's cluster.yml does, from the same"
                            + " inventory. For tasks of your own, copy playbooks/example/site.yaml: it has \"stages:\" in"
                            + " place of plays, each with groups and steps (copy, template, command, service, sysctl),"
                            + " and \"manifests:\" for Kubernetes YAML"));
        }
        if (document instanceof Value.Mapping playbook) {
            PlaybookMap keys = new PlaybookMap(playbook, findings).only(PLAYBOOK_KEYS);
            catalogue.put(
                    ManifestsStage.NAME,
                    new ManifestsStage(List.of())
                            .with(
                                    ManifestsStage.setOf(String.valueOf(
                                                    Path.of(document.origin().file())
                                                            .getFileName())
                                            .strip()),
                                    Manifests.read(keys.list("manifests"), findings)));
            List<Value> items = keys.has("stages")
                    ? (playbook.get("stages") instanceof Value.Sequence stages ? stages.items() : List.of())
                    : keys.has("add_stages") || keys.has("manifests") ? builtInItems() : List.of();
            if (!items.isEmpty()) {
                new AddedStages(items, findings)
                        .implying("add-ons", List.of("network", "dns"))
                        .with(keys.list("add_stages"))
                        .forEach(this::add);
            } else if (findings.isEmpty()) {
                malformed("the playbook has no list of stages", "", playbook.originOf("stages"));
            }
            if (!keys.list("manifests").isEmpty()) {
                Stage manifests = Objects.requireNonNull(catalogue.get(ManifestsStage.NAME));
                listed.putIfAbsent(
                        manifests.name(),
                        new Entry(manifests, Guards.NONE, playbook.originOf("manifests"), listed.size()));
            }
        } else {
            malformed("the playbook is not a map", document.kind(), document.origin());
        }
        checkOrder();
        if (!findings.isEmpty()) {
            throw new Failure(findings);
        }
        return stages();
    }

    private static List<Value> builtInItems() {
        return new PlaybookMap((Value.Mapping) YamlFile.parse(BUILT_IN, JarText.read(BUILT_IN)), new ArrayList<>())
                .list("stages");
    }

    private List<Stage> stages() {
        List<Stage> stages = new ArrayList<>();
        listed.values().forEach(entry -> stages.add(Placed.after(stages, entry.stage(), entry.guards())));
        return List.copyOf(stages);
    }

    private static boolean isAnsible(Value document) {
        List<Value> plays = document instanceof Value.Sequence list ? list.items() : List.of(document);
        return plays.stream()
                .anyMatch(play -> play instanceof Value.Mapping map
                        && map.get("stages") == null
                        && !Collections.disjoint(map.entries().keySet(), ANSIBLE_KEYS));
    }

    private void add(Value item) {
        if (!(item instanceof Value.Mapping entry)) {
            malformed("a stage is not a map", item.kind(), item.origin());
            return;
        }
        PlaybookMap keys = new PlaybookMap(entry, findings).only(STAGE_KEYS);
        Origin origin = entry.originOf("name");
        Guards guards = Guards.read(keys);
        if (!(entry.get("name") instanceof Value.Scalar name) || name.isNull()) {
            malformed("a stage has no name", "", origin);
            return;
        }
        Stage stage = catalogue.get(name.text());
        if (stage == null && (keys.has("steps") || keys.has("tasks"))) {
            stage = OwnStage.read(name.text(), keys);
        } else if (stage == null) {
            findings.add(Finding.error("stage-unknown", "there is no stage \"" + name.text() + "\"")
                    .seen("the built-in stages are " + String.join(", ", catalogue.keySet()))
                    .from(origin)
                    .fix(suggest(
                            name.text(),
                            catalogue.keySet(),
                            "use one of these, or give it groups and steps to make it your own")));
            return;
        } else if (keys.has("steps")) {
            keys.refuse(
                    "steps",
                    "the built-in stage " + stage.name() + " takes no steps",
                    "put them in a stage with another name, listed before or after this one");
        } else if (entry.get("groups") != null) {
            checkGroups(stage, Objects.requireNonNull(entry.get("groups")), entry.originOf("groups"));
        }
        Entry first = listed.putIfAbsent(stage.name(), new Entry(stage, guards, origin, listed.size()));
        if (first != null) {
            findings.add(Finding.error("playbook-invalid", "the stage " + stage.name() + " is listed twice")
                    .seen("on lines " + first.origin().line() + " and " + origin.line())
                    .from(origin)
                    .fix("remove one of them"));
        }
    }

    private void checkGroups(Stage stage, Value groups, Origin origin) {
        List<String> given = (groups instanceof Value.Sequence list ? list.items() : List.of(groups))
                .stream()
                        .filter(group -> !group.isNull())
                        .map(group -> group instanceof Value.Scalar scalar ? scalar.text() : group.kind())
                        .toList();
        List<String> own = stage.groups();
        if (!Set.copyOf(given).equals(Set.copyOf(own))) {
            findings.add(Finding.error("playbook-groups", "the stage " + stage.name() + " cannot run on these groups")
                    .seen("the playbook gives " + given + "; the stage runs "
                            + (own.isEmpty() ? "once for the whole cluster" : "on " + own))
                    .from(origin)
                    .fix("write \"groups: " + own + "\", or leave groups out; --limit narrows a run to some hosts"));
        }
    }

    private void checkOrder() {
        // After a misspelt name, every stage that needs it would only repeat the complaint.
        boolean complete = findings.stream().noneMatch(finding -> finding.id().equals("stage-unknown")) && !unnamed;
        for (Entry entry : listed.values()) {
            String name = entry.stage().name();
            for (String needed : new TreeSet<>(entry.stage().prerequisites())) {
                Entry other = listed.get(needed);
                if (other == null ? complete : other.position() > entry.position()) {
                    findings.add(
                            Finding.error("playbook-order", "the stage " + name + " needs " + needed + " before it")
                                    .seen(
                                            other == null
                                                    ? needed + " is not in the playbook"
                                                    : needed + " comes later, on line "
                                                            + other.origin().line())
                                    .from(entry.origin())
                                    .fix("list " + needed + " above " + name + "; --stage runs one stage alone"));
                }
            }
        }
    }

    private void malformed(String message, String seen, Origin origin) {
        unnamed = true;
        findings.add(Finding.error("playbook-invalid", message)
                .seen(seen)
                .from(origin)
                .fix(SHAPE));
    }

    static String suggest(String word, Collection<String> known, String otherwise) {
        return Spelling.nearest(word, known)
                .map(near -> "did you mean \"" + near + "\"?")
                .orElse(otherwise);
    }

    private record Entry(Stage stage, Guards guards, Origin origin, int position) {}
}
