package provision.artifacts;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * What a checksum file says of one artifact.
 *
 * @param sha256 in lower case; null if the file is meant for this artifact and yields no sum
 */
public record StatedSum(Path source, @Nullable String sha256) {}
