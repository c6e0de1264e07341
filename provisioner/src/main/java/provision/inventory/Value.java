package provision.inventory;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import provision.diagnostic.Origin;

/** A piece of data that remembers where it was written. */
public sealed interface Value {
    Origin origin();

    /** Whether this is YAML's null, such as a key with nothing after it. */
    default boolean isNull() {
        return this instanceof Scalar scalar && scalar.type() == Type.NULL;
    }

    /** What kind of value this is, for a finding. It never includes the content, which may be secret. */
    default String kind() {
        if (this instanceof Scalar) {
            return isNull() ? "nothing" : "a single value";
        }
        return this instanceof Mapping ? "a map" : "a list";
    }

    /** What YAML 1.1 takes a scalar for. */
    enum Type {
        NULL,
        BOOLEAN,
        INTEGER,
        FLOAT,
        STRING,
        /** Tagged {@code !unsafe}: text in which braces are no template. */
        LITERAL,
        /** Tagged {@code !vault}: the text is still encrypted. */
        VAULT
    }

    /** A single value, whose text is as it was typed: {@code 1.30} stays {@code 1.30}. */
    record Scalar(String text, Type type, Origin origin) implements Value {
        /** The text as one of Ansible's spellings of true and false. */
        public Optional<Boolean> asBoolean() {
            return switch (text.toLowerCase(Locale.ROOT)) {
                case "true", "yes", "on", "y", "t", "1" -> Optional.of(true);
                case "false", "no", "off", "n", "f", "0" -> Optional.of(false);
                default -> Optional.empty();
            };
        }

        @Override
        public String toString() {
            return "the value at " + origin;
        }
    }

    /** A list. */
    record Sequence(List<Value> items, Origin origin) implements Value {}

    /**
     * A map in the order of its file, with merge keys already applied.
     *
     * @param keyOrigins the line of each key, which a value on the next line or behind an alias does not share
     */
    record Mapping(Map<String, Value> entries, Map<String, Origin> keyOrigins, Origin origin) implements Value {
        public @Nullable Value get(String key) {
            return entries.get(key);
        }

        /** Where the key is written, or the map itself when it lacks the key. */
        public Origin originOf(String key) {
            return keyOrigins.getOrDefault(key, origin);
        }
    }
}
