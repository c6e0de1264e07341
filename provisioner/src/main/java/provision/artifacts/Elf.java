package provision.artifacts;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a Linux executable needs of its host.
 *
 * @param arch as Go names it, such as "amd64"
 * @param interpreter the dynamic loader; null for a static program
 * @param glibc the highest version needed, such as "2.34"; null if it needs none
 * @param symbols those that the loader must find in its libraries before the program starts
 */
public record Elf(
        String arch,
        @Nullable String interpreter,
        List<String> libraries,
        @Nullable String glibc,
        List<String> symbols) {}
