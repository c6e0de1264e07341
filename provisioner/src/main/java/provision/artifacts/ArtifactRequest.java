package provision.artifacts;

/**
 * A binary or an image that some host needs.
 *
 * @param name a binary as {@code artifacts_dir} names it, such as "cni/bridge", or an image's role, such as "pause"
 * @param version of the upstream release that holds it, without "v"; other sources need not heed it
 */
public record ArtifactRequest(String name, String arch, String version) {

    public static boolean isImage(String name) {
        return Releases.builtIn()
                .holding(name)
                .filter(release ->
                        !release.image().isEmpty() && "".equals(release.holds().get(name)))
                .isPresent();
    }

    public boolean isImage() {
        return isImage(name);
    }

    boolean is(String otherName, String otherArch) {
        return name.equals(otherName) && arch.equals(otherArch);
    }
}
