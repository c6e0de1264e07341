package provision.artifacts;

import java.util.Set;

/**
 * A binary or an image that some host needs.
 *
 * @param name a binary as {@code artifacts_dir} names it, such as "cni/bridge", or an image's role, such as "pause"
 * @param version of the upstream release that holds it, without "v"; other sources need not heed it
 */
public record Want(String name, String arch, String version) {
    private static final Set<String> IMAGE_ROLES = Set.of("pause", "coredns", "busybox", "haproxy");

    public static boolean isImage(String name) {
        return IMAGE_ROLES.contains(name);
    }

    public boolean isImage() {
        return isImage(name);
    }

    boolean is(String otherName, String otherArch) {
        return name.equals(otherName) && arch.equals(otherArch);
    }
}
