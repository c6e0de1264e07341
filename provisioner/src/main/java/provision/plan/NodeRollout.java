package provision.plan;

import java.util.List;
import java.util.Set;
import provision.host.Observer;

/**
 * One node's part in a rolling change. Its turn begins with the first change that a stage makes there, and spans the
 * stages that follow. The engine decides who goes when, and calls these in the order in which they stand.
 */
public interface NodeRollout {
    /** Equal for nodes that get the same change. The first of each kind is a canary, and goes alone. */
    Object kind();

    /** Whether it never shares a batch. */
    boolean alone();

    /** Whether an earlier run left it in its turn. It then goes first, whether or not it has anything to change. */
    boolean unfinished();

    /** A node that is not serving has nothing to lose: it waits for no turn, and its failure halts nothing. */
    boolean serving(Observer observer);

    /** Whether its pods must leave first. */
    boolean drains(Observer observer);

    /**
     * Notes what works, and has the host keep each file that changes from now on.
     *
     * @param batch the hosts that have their turn together with this one
     */
    void begin(ActionContext context, Set<String> batch, boolean drains) throws InterruptedException;

    Work drain();

    /** Fails unless all that worked before still does. A canary is watched for longer. */
    void prove(ActionContext context, boolean canary) throws InterruptedException;

    /** Lifts our cordon, whichever run has set it. */
    Work release(boolean drained);

    void pass(ActionContext context, boolean drained) throws InterruptedException;

    /** Gives the node what it was running, and reports how that went. */
    Undone takeBack(ActionContext context, boolean drained) throws InterruptedException;

    /**
     * What a rollback came to.
     *
     * @param healthy whether the node is as it was, and may have pods again
     */
    record Undone(List<String> files, boolean healthy) {}
}
