package provision.report;

import java.util.Map;
import java.util.function.Predicate;
import provision.engine.Outcome;
import provision.engine.Result;

/** How a run ended, in the words of both the terminal and the report. */
final class Verdict {
    private static final Map<Integer, String> STOPPED = Map.of(
            Outcome.INTERRUPTED.exitCode(),
            "Interrupted",
            Outcome.REFUSED.exitCode(),
            "Stopped in preflight; no host was changed",
            Outcome.HELD.exitCode(),
            "Another run holds the hosts",
            Outcome.DECLINED.exitCode(),
            "Not confirmed; no host was changed");

    private Verdict() {}

    /** @param mode as the journal names it */
    static String of(int exitCode, String mode, Predicate<Result> any) {
        if (!Outcome.isSuccess(exitCode)) {
            return STOPPED.getOrDefault(
                    exitCode, mode.equals("status") ? "Unhealthy or drifted; nothing was changed" : "Failed");
        }
        return switch (mode) {
            case "status" -> "Healthy, and as the inventory describes";
            case "preflight" -> "Preflight passed; no host was changed";
            case "look" -> "Done; no host was changed";
            case "dry-run" ->
                any.test(Result.WOULD_CHANGE)
                        ? "Dry run done; no host was changed"
                        : "Dry run done; nothing would change";
            default -> any.test(Result.CHANGED) ? "Done" : "Done; nothing had to change";
        };
    }
}
