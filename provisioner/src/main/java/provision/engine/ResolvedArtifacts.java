package provision.engine;

import java.util.List;
import provision.artifacts.ArtifactRequest;
import provision.artifacts.Artifacts;
import provision.diagnostic.Finding;

/**
 * What an inventory needs, and where that is on the controller.
 *
 * @param wants each once; {@code preload_images} are not among them
 * @param artifacts has every want, unless one of the findings is an error
 */
public record ResolvedArtifacts(List<ArtifactRequest> wants, Artifacts artifacts, List<Finding> findings) {}
