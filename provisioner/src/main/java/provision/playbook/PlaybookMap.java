package provision.playbook;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;
import provision.inventory.Value;

/** One map of a playbook. A faulty value is reported and then counts as unset, so that all faults show at once. */
record PlaybookMap(Value.Mapping map, List<Finding> findings) {
    private static final Pattern CONTROL = Pattern.compile("\\p{Cntrl}");
    private static final String NO_LOOPS = "there are no loops: write one step for each item";
    private static final Map<String, String> OF_ANSIBLE = Map.ofEntries(
            Map.entry("loop", NO_LOOPS),
            Map.entry("with_items", NO_LOOPS),
            Map.entry(
                    "when",
                    "there are no conditions: choose hosts with the stage's groups, and guard a command with creates or unless"),
            Map.entry("notify", "there are no handlers: add a service step with \"restart_on_change: true\""),
            Map.entry("register", "steps pass nothing on; let one command do both things"),
            Map.entry("become", "remove it: every step runs as root"),
            Map.entry("shell", "use command, which runs in sh"),
            Map.entry("systemd", "use service, which works under systemd and upstart"),
            Map.entry("hosts", "write groups in its place"),
            Map.entry("tasks", "write steps in its place"),
            Map.entry("vars", "set variables in the inventory"));

    PlaybookMap only(List<String> known) {
        for (String key : map.entries().keySet()) {
            if (!known.contains(key)) {
                findings.add(Finding.error("playbook-invalid", "a playbook has no key \"" + key + "\" here")
                        .seen("it takes " + String.join(", ", known))
                        .from(map.originOf(key))
                        .fix(OF_ANSIBLE.getOrDefault(
                                key, Playbook.suggest(key, known, "remove it, or use one of these"))));
            }
        }
        return this;
    }

    /** Reports the keys that are lacking. */
    PlaybookMap needs(String what, String... required) {
        for (String key : required) {
            if (!has(key)) {
                refuse(key, what + " has no " + key, "add \"" + key + ":\" with its value");
            }
        }
        return this;
    }

    boolean has(String key) {
        Value value = map.get(key);
        return value != null && !value.isNull();
    }

    Origin origin(String key) {
        return map.originOf(key);
    }

    void refuse(String key, String message, String fix) {
        findings.add(
                Finding.error("playbook-invalid", message).from(origin(key)).fix(fix));
    }

    /** A list's items; a lone value is a list of one. */
    List<Value> list(String key) {
        Value value = map.get(key);
        if (value == null || value.isNull()) {
            return List.of();
        }
        return value instanceof Value.Sequence list ? list.items() : List.of(value);
    }

    Optional<Value.Scalar> scalar(String key) {
        if (map.get(key) instanceof Value.Scalar scalar) {
            return Optional.of(scalar).filter(value -> !value.isNull());
        }
        if (has(key)) {
            refuse(
                    key,
                    key + " must be a single value",
                    "put it in quotes if it starts with { or [, or contains \": \"");
        }
        return Optional.empty();
    }

    /** Text that is taken as it stands. */
    Optional<String> text(String key) {
        return scalar(key)
                .filter(value -> holds(
                        key,
                        value.type() != Value.Type.VAULT,
                        key + " cannot be encrypted",
                        "keep the secret in an inventory variable, and write it to a file with template"))
                .filter(
                        value -> holds(
                                key,
                                value.type() == Value.Type.LITERAL
                                        || !value.text().contains("{{"),
                                key + " holds {{, but only a file's content is rendered",
                                "write the value out, or run a script that template has written; if the braces are plain text, put !unsafe before the value"))
                .map(Value.Scalar::text)
                .filter(text -> holds(
                        key,
                        !text.isBlank() && text.indexOf(0) < 0,
                        key + " is empty or holds a NUL",
                        "give it a value"));
    }

    Optional<String> matching(String key, String pattern, String form) {
        return text(key)
                .filter(text ->
                        holds(key, text.matches(pattern), key + " cannot be \"" + text + "\"", "write " + form));
    }

    /** A path on a host. */
    Optional<String> path(String key) {
        return text(key)
                .map(text -> text.replaceAll("/(\\.?/)+", "/"))
                .filter(path -> holds(
                        key,
                        path.startsWith("/") && !CONTROL.matcher(path).find() && !(path + "/").contains("/../"),
                        key + " is not a plain absolute path",
                        "start it with /, and leave out .. and control characters"));
    }

    Optional<Boolean> flag(String key) {
        return scalar(key)
                .filter(value -> holds(
                        key, value.asBoolean().isPresent(), key + " is neither true nor false", "write true or false"))
                .flatMap(Value.Scalar::asBoolean);
    }

    Optional<Integer> seconds(String key, int most) {
        String form = "a number of seconds from 1 to " + most;
        return matching(key, "[1-9]\\d{0,5}", form)
                .map(Integer::valueOf)
                .filter(seconds -> holds(key, seconds <= most, key + " is too long", "write " + form));
    }

    boolean holds(String key, boolean condition, String message, String fix) {
        if (!condition) {
            refuse(key, message, fix);
        }
        return condition;
    }
}
