package provision.inventory;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;

/** Collects the errors of independent steps, so that the user sees them all at once. */
final class Problems {
    private final Set<Finding> errors = new LinkedHashSet<>();

    void add(Finding error) {
        errors.add(error);
    }

    void attempt(Runnable step) {
        try {
            step.run();
        } catch (Failure failure) {
            errors.addAll(failure.findings());
        }
    }

    void throwIfAny() {
        if (!errors.isEmpty()) {
            throw new Failure(List.copyOf(errors));
        }
    }
}
