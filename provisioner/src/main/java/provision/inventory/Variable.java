package provision.inventory;

import java.util.LinkedHashMap;
import java.util.Map;
import provision.diagnostic.Origin;

/**
 * One definition of a variable, not yet evaluated.
 *
 * @param origin the line of its name, with that name
 */
public record Variable(Value value, Origin origin) {
    static Map<String, Variable> in(Value.Mapping map) {
        Map<String, Variable> variables = new LinkedHashMap<>();
        map.entries().forEach((name, value) -> {
            Origin key = map.originOf(name);
            variables.put(name, new Variable(value, new Origin(key.file(), key.line(), name)));
        });
        return variables;
    }

    public String name() {
        return origin.variable();
    }
}
