package provision.diagnostic;

import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a probe saw: a value, its certain absence, or nothing certain and why. */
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

    /** Empty when absent and when unknown, so ask {@link #isUnknown()} before reading it as "not there". */
    public Optional<T> value() {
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
