package provision.inventory;

import java.util.LinkedHashMap;
import java.util.Map;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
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

    /**
     * The value as Ansible would use it. Only variables that are used get evaluated, so other tools' may hold anything.
     *
     * @throws Failure if it needs Vault or Jinja
     */
    public Value evaluate() {
        requirePlain(value);
        return value;
    }

    private void requirePlain(Value part) {
        if (part instanceof Value.Sequence list) {
            list.items().forEach(this::requirePlain);
        } else if (part instanceof Value.Mapping map) {
            map.entries().forEach((key, entry) -> {
                requirePlain(new Value.Scalar(key, Value.Type.STRING, map.originOf(key)));
                requirePlain(entry);
            });
        } else if (part instanceof Value.Scalar scalar) {
            Origin place = new Origin(part.origin().file(), part.origin().line(), name());
            if (scalar.type() == Value.Type.VAULT) {
                throw new Failure(Finding.error("inventory-vault", name() + " is encrypted, and Vault is not supported")
                        .seen("a !vault value")
                        .from(place)
                        .fix("override it with -e @FILE, from a plain file that only you can read"));
            }
            if (scalar.type() == Value.Type.STRING
                    && (scalar.text().contains("{{") || scalar.text().contains("{%"))) {
                throw new Failure(Finding.error(
                                "inventory-template", name() + " is a template, and Jinja is not supported")
                        .seen("the value contains {{ or {%")
                        .from(place)
                        .fix("write the value out or override it with -e; if the braces are plain text, put !unsafe"
                                + " before the value"));
            }
        }
    }
}
