package provision.inventory;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;

/** Collects the errors of independent steps, so that the user sees them all at once. */
final class Problems {
    private static final int MAX_ERRORS = 100;

    private final Set<Finding> errors = new LinkedHashSet<>();
    private boolean pastLimit;

    void add(Finding error) {
        if (!isFull()) {
            errors.add(error);
            pastLimit = error.id().equals("file-too-large");
        }
    }

    /** Whether reading on would only cost time: a limit is passed, or this is plainly the wrong file. */
    boolean isFull() {
        return pastLimit || errors.size() >= MAX_ERRORS;
    }

    void attempt(Runnable step) {
        if (isFull()) {
            return;
        }
        try {
            step.run();
        } catch (Failure failure) {
            failure.findings().forEach(this::add);
        }
    }

    boolean isEmpty() {
        return errors.isEmpty();
    }

    void throwIfAny() {
        if (!errors.isEmpty()) {
            throw new Failure(List.copyOf(errors));
        }
    }
}
