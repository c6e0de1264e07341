package provision.artifacts;

/**
 * A binary or an image that some host needs.
 *
 * @param name a binary as {@code artifacts_dir} names it, such as "cni/bridge", a manifest or a chart, such as "add-ons/metallb.yaml", or an image: its role, such as "pause", or its whole reference
 * @param version of the upstream release that holds it, without "v"; other sources need not heed it
 */
public record ArtifactRequest(String name, String arch, String version) {

    /** The program that renders charts. It runs on the controller. */
    public static final String HELM = "helm";

    /** Whether it is a manifest or a chart. */
    public boolean isDocument() {
        return name.startsWith("add-ons/") || name.startsWith("charts/");
    }

    /** The name of the file that holds an image. */
    public static String archiveName(String image) {
        return image.replaceAll("[/:]", "_") + ".tar";
    }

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
