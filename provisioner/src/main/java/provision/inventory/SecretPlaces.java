package provision.inventory;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import provision.diagnostic.SecretNames;
import provision.diagnostic.SecretText;

/** The name by which each part of a value is judged to be a secret or not. */
final class SecretPlaces {
    private SecretPlaces() {}

    /** An entry goes by its key, and the "value" of a pair by the "name" beside it. */
    static String of(String outer, Value.Mapping map, String key) {
        if (key.equals("value") && map.get("name") instanceof Value.Scalar name) {
            return SecretNames.within(outer, name.text());
        }
        return SecretNames.within(outer, outer.endsWith("_args") ? "--" + key : key);
    }

    /** An item goes by its list's name, and an argument by the flag before it. */
    static String of(String outer, Value.Sequence list, int index) {
        return index > 0
                        && list.items().get(index - 1) instanceof Value.Scalar flag
                        && flag.text().matches("--[\\w-]+")
                        && list.items().get(index) instanceof Value.Scalar item
                        && !item.text().startsWith("--")
                ? SecretNames.within(outer, flag.text())
                : outer;
    }

    /** Every secret within a value that has this name. */
    static List<String> secrets(String name, Value value) {
        List<String> found = new ArrayList<>();
        if (value instanceof Value.Sequence list) {
            for (int i = 0; i < list.items().size(); i++) {
                found.addAll(secrets(of(name, list, i), list.items().get(i)));
            }
        } else if (value instanceof Value.Mapping map) {
            map.entries().forEach((key, entry) -> found.addAll(secrets(of(name, map, key), entry)));
        } else if (value instanceof Value.Scalar scalar && !scalar.isNull() && scalar.type() != Value.Type.BOOLEAN) {
            if (SecretNames.holds(name, scalar.text())) {
                found.add(scalar.text());
            }
            // Most values are one word, and a large inventory has many.
            if (Stream.of("=", ":", " ", ">").anyMatch(scalar.text()::contains)) {
                found.addAll(SecretText.values(scalar.text()));
            }
        }
        return found;
    }
}
