package provision.artifacts;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import provision.diagnostic.Finding;

/**
 * What a source delivered.
 *
 * @param files each a binary or an image archive
 * @param released those that are the upstream release of the wanted version
 */
public record Supply(Map<Want, Path> files, Set<Want> released, List<Finding> findings) {
    public Supply(Map<Want, Path> files, List<Finding> findings) {
        this(files, Set.of(), findings);
    }
}
