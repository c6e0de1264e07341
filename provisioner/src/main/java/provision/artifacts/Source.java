package provision.artifacts;

import java.util.List;
import java.util.function.Consumer;

/** A way to get files onto the controller. The first source that takes a want is the only one asked for it. */
public interface Source {
    boolean takes(ArtifactRequest want);

    /** Called once, with all that it took. Whatever it does not deliver needs an error among the findings. */
    Supply obtain(List<ArtifactRequest> wants, Consumer<Progress> progress) throws InterruptedException;
}
