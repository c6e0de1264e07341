package provision.artifacts;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import provision.diagnostic.Finding;

/**
 * What a source delivered.
 *
 * @param files each a binary or an image archive
 * @param released those that are the upstream release of the wanted version, each with the digest of the image that it
 *     came from, or empty
 */
public record Supply(Map<ArtifactRequest, Path> files, Map<ArtifactRequest, String> released, List<Finding> findings) {
    public Supply(Map<ArtifactRequest, Path> files, List<Finding> findings) {
        this(files, Map.of(), findings);
    }
}
