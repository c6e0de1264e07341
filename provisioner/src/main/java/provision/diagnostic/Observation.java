package provision.diagnostic;

import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What a probe saw: a value, its certain absence, or nothing certain and why. Each way to the value says what becomes of
 * an unknown, so that none reads as "not there" by accident.
 */
public final class Observation<T> {
    private final @Nullable T value;
    private final @Nullable String reason;

    private Observation(@Nullable T value, @Nullable String reason) {
        this.value = value;
        this.reason = reason;
    }

    public static <T> Observation<T> present(T value) {
        return new Observation<>(value, null);
    }

    public static <T> Observation<T> absent() {
        return new Observation<>(null, null);
    }

    public static <T> Observation<T> unknown(String reason) {
        return new Observation<>(null, reason);
    }

    /** The value, or empty if it is certainly absent. Nothing is decided on an unknown: that is a failure. */
    public Optional<T> known(String what) {
        if (reason != null) {
            throw new Failure(Finding.error("probe-failed", "could not find out the state of " + what)
                    .seen(reason)
                    .fix("fix what the message above names; nothing is changed on a guess"));
        }
        return Optional.ofNullable(value);
    }

    /** The second function is given why it is unknown, or "" if it is absent */
    public <R> R fold(Function<T, R> present, Function<String, R> otherwise) {
        return value == null ? otherwise.apply(reason()) : present.apply(value);
    }

    /** Whether it was seen, and is so. */
    public boolean is(Predicate<T> so) {
        return value != null && so.test(value);
    }

    public boolean isPresent() {
        return value != null;
    }

    /** Only for what can do without: one witness of several, further evidence, or what another check reports. */
    public Optional<T> ignoringUnknown() {
        return Optional.ofNullable(value);
    }

    public boolean isAbsent() {
        return value == null && reason == null;
    }

    public boolean isUnknown() {
        return reason != null;
    }

    /** Why it is unknown; empty otherwise. */
    public String reason() {
        return reason == null ? "" : reason;
    }

    public <U> Observation<U> map(Function<T, U> function) {
        return value == null ? new Observation<>(null, reason) : present(function.apply(value));
    }
}
