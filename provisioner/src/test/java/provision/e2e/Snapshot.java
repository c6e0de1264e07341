package provision.e2e;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Named observations of the hosts at one moment. */
record Snapshot(Map<String, String> entries) {
    /** The names that appeared, went or differ. */
    List<String> changedSince(Snapshot before) {
        return Stream.concat(before.entries.keySet().stream(), entries.keySet().stream())
                .distinct()
                .filter(name -> !Objects.equals(before.entries.get(name), entries.get(name)))
                .sorted()
                .toList();
    }
}
