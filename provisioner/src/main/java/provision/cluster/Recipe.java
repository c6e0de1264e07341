package provision.cluster;

import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import provision.diagnostic.Origin;

/**
 * How one binary is compiled: an {@code artifacts.NAME.build} entry. It has either a folder or a module.
 *
 * @param version with its "v"; for a folder it is only stamped into the binary
 * @param goPackage a path below the source or an import path; null for the program's usual place
 * @param environment for the go command
 */
public record Recipe(
        String name,
        @Nullable Path dir,
        @Nullable String module,
        @Nullable String version,
        @Nullable String goPackage,
        String ldflags,
        Map<String, String> environment,
        Origin origin) {

    /** Leaves out the environment, where a proxy's address may hold a password. */
    @Override
    public String toString() {
        return name + " from " + (dir == null ? module + "@" + version : dir.toString());
    }
}
