package provision.playbook;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import provision.cluster.Role;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;
import provision.diagnostic.Spelling;
import provision.inventory.Value;
import provision.inventory.YamlFile;
import provision.plan.Stage;

/** Reads a playbook into its stages, in order. A playbook that contradicts what its stages need is refused. */
public final class Playbook {
    private static final String BUILT_IN = "playbooks/up.yaml";
    private static final List<String> PLAYBOOK_KEYS = List.of("stages");
    private static final List<String> STAGE_KEYS = List.of("name", "groups");
    private static final Set<String> ANSIBLE_KEYS =
            Set.of("hosts", "tasks", "roles", "import_playbook", "ansible.builtin.import_playbook", "include");
    private static final String SHAPE = "write \"stages:\" and under it a list of entries such as \"- name: prepare\"";

    private final Map<String, Stage> catalogue = new LinkedHashMap<>();
    private final Map<String, Entry> listed = new LinkedHashMap<>();
    private final List<Finding> findings = new ArrayList<>();

    private Playbook(List<Stage> stages) {
        stages.forEach(stage -> catalogue.put(stage.name(), stage));
    }

    /** The stages of {@code playbooks/up.yaml}, which is packed into the jar. */
    public static List<Stage> builtIn(List<Stage> catalogue) {
        try (InputStream in = Objects.requireNonNull(Playbook.class.getResourceAsStream("/provision/" + BUILT_IN))) {
            String text = new String(in.readAllBytes(), StandardCharsets.UTF_8);
            return new Playbook(catalogue).resolve(YamlFile.parse(BUILT_IN, text));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Throws one failure with everything that is wrong with the file. */
    public static List<Stage> read(Path file, List<Stage> catalogue) {
        return new Playbook(catalogue).resolve(YamlFile.read(file));
    }

    private List<Stage> resolve(Value document) {
        if (isAnsible(document)) {
            throw new Failure(
                    Finding.error("playbook-ansible", "this is an Ansible playbook, which provision cannot run")
                            .seen("it has plays with hosts, tasks, roles or imports")
                            .from(document.origin())
                            .fix("leave --playbook out: the built-in stages build the cluster from the inventory alone."
                                    + " For a playbook of your own, " + SHAPE));
        }
        if (document instanceof Value.Mapping playbook) {
            checkKeys(playbook, PLAYBOOK_KEYS);
            if (playbook.get("stages") instanceof Value.Sequence stages
                    && !stages.items().isEmpty()) {
                stages.items().forEach(this::add);
            } else if (findings.isEmpty()) {
                malformed("the playbook has no list of stages", "", playbook.originOf("stages"));
            }
        } else {
            malformed("the playbook is not a map", document.kind(), document.origin());
        }
        checkOrder();
        if (!findings.isEmpty()) {
            throw new Failure(findings);
        }
        return listed.values().stream().map(Entry::stage).toList();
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
        checkKeys(entry, STAGE_KEYS);
        Origin origin = entry.originOf("name");
        if (!(entry.get("name") instanceof Value.Scalar name) || name.isNull()) {
            malformed("a stage has no name", "", origin);
            return;
        }
        Stage stage = catalogue.get(name.text());
        if (stage == null) {
            findings.add(Finding.error("stage-unknown", "there is no stage \"" + name.text() + "\"")
                    .seen("the built-in stages are " + String.join(", ", catalogue.keySet()))
                    .from(origin)
                    .fix(suggest(name.text(), catalogue.keySet(), "use one of these")));
            return;
        }
        Entry first = listed.putIfAbsent(stage.name(), new Entry(stage, origin, listed.size()));
        if (first != null) {
            findings.add(Finding.error("playbook-invalid", "the stage " + stage.name() + " is listed twice")
                    .seen("on lines " + first.origin().line() + " and " + origin.line())
                    .from(origin)
                    .fix("remove one of them"));
        }
        Value groups = entry.get("groups");
        if (groups != null) {
            checkGroups(stage, groups, entry.originOf("groups"));
        }
    }

    private void checkGroups(Stage stage, Value groups, Origin origin) {
        List<String> given = (groups instanceof Value.Sequence list ? list.items() : List.of(groups))
                .stream()
                        .filter(group -> !group.isNull())
                        .map(group -> group instanceof Value.Scalar scalar ? scalar.text() : group.kind())
                        .toList();
        List<String> own = stage.roles().stream().sorted().map(Role::group).toList();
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
        boolean complete = findings.isEmpty();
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

    private void checkKeys(Value.Mapping map, List<String> known) {
        for (String key : map.entries().keySet()) {
            if (!known.contains(key)) {
                findings.add(Finding.error("playbook-invalid", "a playbook has no key \"" + key + "\" here")
                        .seen("it takes " + String.join(" and ", known))
                        .from(map.originOf(key))
                        .fix(suggest(key, known, "remove it")));
            }
        }
    }

    private void malformed(String message, String seen, Origin origin) {
        findings.add(Finding.error("playbook-invalid", message)
                .seen(seen)
                .from(origin)
                .fix(SHAPE));
    }

    private static String suggest(String word, Collection<String> known, String otherwise) {
        return Spelling.nearest(word, known)
                .map(near -> "did you mean \"" + near + "\"?")
                .orElse(otherwise);
    }

    private record Entry(Stage stage, Origin origin, int position) {}
}
