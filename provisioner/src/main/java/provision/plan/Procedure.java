package provision.plan;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import provision.diagnostic.Finding;
import provision.ssh.Shell;

/**
 * What one command does to a cluster: its checks, its stages, and what it takes for granted of the hosts. The engine
 * runs each the same way, so each has preflight, a dry run, the lease and a journal.
 */
public interface Procedure {

    /** The command's name. */
    String name();

    /** Its stages, given the playbook's. */
    default List<Stage> stages(List<Stage> playbook) {
        return playbook;
    }

    /** Its checks, given those of {@code up}. */
    default List<Check> preflight(List<Check> usual) {
        return usual;
    }

    /** The ids of the findings of those checks that do not concern it. */
    default Set<String> moot() {
        return Set.of();
    }

    default Binaries binaries() {
        return Binaries.WANTED;
    }

    /** Whether a release that the inventory gives no version of takes a step towards the default. */
    default boolean advancesVersions() {
        return false;
    }

    /** Whether it changes hosts, and so must keep other runs out. */
    default boolean changesHosts() {
        return true;
    }

    /** Whether it makes a cluster of hosts that hold none. */
    default boolean founds() {
        return false;
    }

    /** Whether it is the cure for this disagreement between the live cluster and the inventory, which then does not count. */
    default boolean mends(Site site, Finding disagreement) {
        return false;
    }

    /** Reads from the hosts what it must have before it can say which cluster it works on. */
    default void fetch(Site surveyed, Map<String, Shell> shells) {}

    /** The site to work on, given the surveyed one. */
    default Site adopt(Site surveyed) {
        return surveyed;
    }

    /**
     * What the survey's findings mean for this command. If it lets a host that was not reached pass, no stage runs
     * there.
     */
    default List<Finding> review(Site site, List<Finding> surveyed) {
        return surveyed;
    }

    /** What the operator must agree to, once preflight has passed with these findings. */
    default Optional<String> question(Site site, List<Finding> preflight) {
        return Optional.empty();
    }

    /** Which binaries its stages and checks see. */
    enum Binaries {
        /** It asks for none. */
        NONE,
        /** As for {@code status}: those at hand, else those on the hosts. Nothing is downloaded or built. */
        INSTALLED,
        /** Those that the inventory asks for, downloaded or built if need be. */
        WANTED
    }
}
