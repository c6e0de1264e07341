package provision.cluster;

import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import provision.kube.Layout;

/** The flags that name a file which the daemon reads. {@code FlagRulesIT} holds this to the binaries' own help. */
public final class FileFlags {
    /** Where the files go that the inventory delivers, by daemon and flag. */
    public static final String FOLDER = Layout.CONFIG + "/files";

    private static final Pattern INPUT = Pattern.compile(
            ".*(-file|certfile|keyfile|cafile|-config|kubeconfig)|config|tls-sni-cert-key"
                    + "|kubelet-(certificate-authority|client-certificate|client-key)|pv-recycler-pod-template-filepath-.*");

    /** They are named alike, and are written to, change by themselves, or are no files. */
    private static final Set<String> OTHERS =
            Set.of("lock-file", "log-file", "subnet-file", "boot-id-file", "machine-id-file", "runtime-config");

    private FileFlags() {}

    public static boolean isInput(String flag) {
        String name = flag.replace('_', '-');
        return INPUT.matcher(name).matches() && !OTHERS.contains(name);
    }

    /** The files on the host that a flag makes its daemon read. */
    public static Stream<String> paths(Flag flag) {
        String value = Objects.toString(flag.value(), "");
        Stream<String> parts =
                flag.name().matches("tls.sni.cert.key") ? Stream.of(value.split("[,:]", -1)) : Stream.of(value);
        return parts.filter(path -> isInput(flag.name()) && path.startsWith("/"));
    }
}
