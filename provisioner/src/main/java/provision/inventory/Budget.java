package provision.inventory;

import java.util.Set;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;

/** Bounds what all hosts inherit together, which a small file can make huge. */
final class Budget {
    private static final int MAX_INHERITED = 5_000_000;

    private long spent;

    /** Counts one host's groups or variables, and hands them back. */
    Set<String> spend(Set<String> names, GroupTree.Member host) {
        spent += names.size();
        if (spent > MAX_INHERITED) {
            throw new Failure(
                    Finding.error("file-too-large", "the hosts have too many variables and groups")
                            .seen("more than " + MAX_INHERITED + ", counted once for each host")
                            .from(host.origin())
                            .fix(
                                    "check the bounds of the host ranges, or keep the cluster's hosts in an inventory of their own"));
        }
        return names;
    }
}
