package provision.engine;

import java.util.List;
import java.util.function.UnaryOperator;
import provision.artifacts.ArtifactRequest;
import provision.artifacts.Artifacts;
import provision.diagnostic.Finding;
import provision.plan.Site;

/**
 * What an inventory needs, and where that is on the controller.
 *
 * @param wants each once; {@code preload_images} are not among them
 * @param artifacts has every want, unless one of the findings is an error
 * @param settled gives a site the add-ons that were rendered from them
 */
public record ResolvedArtifacts(
        List<ArtifactRequest> wants, Artifacts artifacts, List<Finding> findings, UnaryOperator<Site> settled) {
    public ResolvedArtifacts(List<ArtifactRequest> wants, Artifacts artifacts, List<Finding> findings) {
        this(wants, artifacts, findings, site -> site);
    }
}
