package provision.inventory;

import java.lang.management.ManagementFactory;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;

/**
 * Bounds the memory and time of one inventory's templates. Once a limit is passed, every later call throws the same
 * failure: Jinjava swallows exceptions, and the next host would pay for the same template again.
 */
final class TemplateBudget {
    /** In characters, where each item of a list or a map counts as {@link #ITEM}. */
    static final int MAX_SIZE = 16 << 20;

    static final int ITEM = 64;
    static final int MAX_COUNT = 50_000;
    private static final long MAX_KEPT = 256 << 20;
    private static final int MAX_STEPS = 500_000;
    private static final int MAX_ALL_STEPS = 10_000_000;
    /** Copying this much takes about as long as one expression. */
    private static final int SIZE_PER_STEP = 1024;
    /** For work that steps do not measure, such as a slow filter in a loop. */
    private static final Duration MAX_TIME = Duration.ofSeconds(10);

    private static final int CALLS_PER_CLOCK = 256;

    private Origin subject = new Origin("", 0, "");
    private long steps;
    private long allSteps;
    private long kept;
    private long calls;
    private long began;
    private @Nullable Failure refusal;

    /** Starts the count for one variable or file, with all that it refers to. */
    void begin(Origin origin) {
        check();
        subject = origin;
        steps = 0;
        calls = 0;
    }

    void check() {
        if (refusal != null) {
            throw refusal;
        }
    }

    void step(long count) {
        steps += count;
        allSteps += count;
        require(steps <= MAX_STEPS, "it takes more than " + MAX_STEPS + " steps");
        require(allSteps <= MAX_ALL_STEPS, "all templates together take more than " + MAX_ALL_STEPS + " steps");
        // The processor's time leaves out a password prompt. Most templates end before the first look at it.
        if (++calls % CALLS_PER_CLOCK == 0) {
            long now = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
            began = calls == CALLS_PER_CLOCK ? now : began;
            require(now - began <= MAX_TIME.toNanos(), "it computes for more than " + MAX_TIME.toSeconds() + " s");
        }
    }

    /** Pays for a value that was read or computed, and returns its size. */
    long spend(@Nullable Object data) {
        long size = size(data);
        fit(size);
        step(1 + size / SIZE_PER_STEP);
        return size;
    }

    /** Pays for a result that stays in memory. */
    void keep(@Nullable Object data) {
        kept += spend(data);
        require(kept <= MAX_KEPT, "the values of all hosts together are larger than " + (MAX_KEPT >> 20) + " MiB");
    }

    /** For a value that is about to be made. */
    void fit(long size) {
        require(size <= MAX_SIZE, "a value is larger than " + (MAX_SIZE >> 20) + " MiB, or nested too deeply");
    }

    /** For the length of a range, a width or a number of repeats. */
    void count(double number) {
        require(Math.abs(number) <= MAX_COUNT, "a range, a width or a count is larger than " + MAX_COUNT);
    }

    Failure refuse(String reason) {
        if (refusal == null) {
            String name = subject.variable().isEmpty() ? "the template" : subject.variable();
            refusal = new Failure(Finding.error("template-too-large", name + " is too costly to evaluate")
                    .seen(reason)
                    .from(subject)
                    .fix("look for variables that repeat each other, loops within loops, or a mistyped number"));
        }
        return refusal;
    }

    private void require(boolean within, String reason) {
        check();
        if (!within) {
            throw refuse(reason);
        }
    }

    /** Of plain data or a {@link Value}. The count stops past the limit, since parts may be shared without end. */
    static long size(@Nullable Object data) {
        return size(data, 0, 0);
    }

    private static long size(@Nullable Object data, long before, int depth) {
        if (depth > YamlTree.MAX_DEPTH + 1) {
            return before + MAX_SIZE + 1;
        }
        if (data instanceof Value.Scalar scalar) {
            return before + scalar.text().length();
        } else if (data instanceof Value.Sequence list) {
            return size(list.items(), before, depth);
        } else if (data instanceof Value.Mapping map) {
            return size(map.entries(), before, depth);
        } else if (data instanceof Object[] array) {
            return size(Arrays.asList(array), before, depth);
        } else if (data instanceof Map<?, ?> map) {
            return size(map.entrySet(), before, depth);
        } else if (data instanceof Map.Entry<?, ?> entry) {
            return size(entry.getValue(), size(entry.getKey(), before, depth + 1), depth);
        } else if (data instanceof Collection<?> items) {
            long size = before;
            for (Object item : items) {
                size = size(item, size + ITEM, depth + 1);
                if (size > MAX_SIZE) {
                    break;
                }
            }
            return size;
        }
        // Multiplying long numbers takes far longer than copying them.
        long digits = data instanceof BigDecimal number
                ? number.precision() + Math.abs((long) number.scale())
                : data instanceof BigInteger number ? number.bitLength() / 3 : 0;
        return before + (data instanceof CharSequence text ? text.length() : Math.min(digits, MAX_SIZE) * digits);
    }
}
