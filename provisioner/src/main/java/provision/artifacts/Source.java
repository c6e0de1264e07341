package provision.artifacts;

import java.util.List;
import java.util.function.Consumer;

/** A way to get files onto the controller. The first source that takes a want is the only one asked for it. */
public interface Source {
    boolean takes(ArtifactRequest want);

    /** The same source, able to pull charts. */
    default Source with(Helm helm) {
        return this;
    }

    /** Called with all that it took in one round: programs and manifests, then charts, then the images that those name. Whatever it does not deliver needs an error among the findings. */
    Supply obtain(List<ArtifactRequest> wants, Consumer<Progress> progress) throws InterruptedException;
}
