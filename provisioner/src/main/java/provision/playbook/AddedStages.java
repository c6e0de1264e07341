package provision.playbook;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;
import provision.inventory.Value;

/** Puts the entries of {@code add_stages} among a list of stages, so that a playbook need not restate the built-in ones. */
final class AddedStages {
    private static final String FOLLOWS = "follows";

    private final List<Value> stages;
    private final List<String> given;
    private final List<Finding> findings;

    AddedStages(List<Value> stages, List<Finding> findings) {
        this.stages = new ArrayList<>(stages);
        this.given = new ArrayList<>(
                stages.stream().map(stage -> text(stage, "name")).toList());
        this.findings = findings;
    }

    /** Lists a stage that the playbook leaves out, after the last of these that it has. Without any it stays out. */
    AddedStages implying(String name, List<String> earlier) {
        int place = earlier.stream().mapToInt(given::indexOf).max().orElse(-1);
        if (place >= 0 && !given.contains(name)) {
            Origin origin = stages.get(place).origin();
            stages.add(
                    place + 1,
                    new Value.Mapping(
                            Map.of("name", new Value.Scalar(name, Value.Type.STRING, origin)), Map.of(), origin));
            given.add(place + 1, name);
        }
        return this;
    }

    /** An entry that names a listed stage takes its place, to give it checks. Any other goes last, unless it follows one. */
    List<Value> with(List<Value> added) {
        Set<String> followers = new HashSet<>();
        for (Value entry : added) {
            List<String> names =
                    stages.stream().map(stage -> text(stage, "name")).toList();
            String name = text(entry, "name");
            String follows = text(entry, FOLLOWS);
            int place = names.indexOf(follows);
            if (follows.isEmpty() && given.remove(name)) {
                stages.set(names.indexOf(name), entry);
            } else if (follows.isEmpty()) {
                stages.add(without(entry));
            } else if (place < 0) {
                findings.add(Finding.error(
                                "stage-unknown", "there is no stage \"" + follows + "\" for " + name + " to follow")
                        .seen("the stages so far are " + String.join(", ", names))
                        .from(((Value.Mapping) entry).originOf(FOLLOWS))
                        .fix(Playbook.suggest(follows, names, "name one of these")));
            } else {
                // Those that follow the same stage keep their order.
                do {
                    place++;
                } while (place < stages.size() && followers.contains(names.get(place)));
                followers.add(name);
                stages.add(place, without(entry));
            }
        }
        return stages;
    }

    private static Value without(Value entry) {
        if (!(entry instanceof Value.Mapping map)) {
            return entry;
        }
        Map<String, Value> keys = new LinkedHashMap<>(map.entries());
        keys.remove(FOLLOWS);
        return new Value.Mapping(keys, map.keyOrigins(), map.origin());
    }

    private static String text(Value entry, String key) {
        return entry instanceof Value.Mapping map && map.get(key) instanceof Value.Scalar scalar && !scalar.isNull()
                ? scalar.text()
                : "";
    }
}
