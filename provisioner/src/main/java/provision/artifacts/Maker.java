package provision.artifacts;

import java.util.List;
import java.util.function.Consumer;
import provision.diagnostic.Finding;

/**
 * A source whose work is too costly to start before preflight has passed. {@link #obtain} delivers what is at hand and
 * leaves the rest pending, without an error; asked again after {@link #make}, it delivers those too.
 */
public interface Maker extends Source {
    /** What the last {@link #obtain} left to be made. */
    List<ArtifactRequest> pending();

    /**
     * Makes all that is pending.
     *
     * @return an error among them means that something was not made
     */
    List<Finding> make(Consumer<Progress> progress) throws InterruptedException;
}
