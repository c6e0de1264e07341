package provision.kube;

/** Where the cluster's files are on a host. The remote scripts name some of these too. */
public final class Layout {
    public static final String CONFIG = "/etc/kubernetes";
    public static final String PKI = CONFIG + "/pki";
    public static final String SIGNING_KEY = PKI + "/sa.key";
    public static final String SIGNING_PUBLIC_KEY = PKI + "/sa.pub";
    public static final String ENCRYPTION_CONFIG = PKI + "/encryption.yaml";
    /** The cluster CA's certificate and key in one file: the controller manager signs with no bundle of CAs. */
    public static final String CA_SIGNER = PKI + "/ca-signer.key";

    public static final String CNI_BINARIES = "/opt/cni/bin";
    public static final String CNI_CONFIG = "/etc/cni/net.d";
    public static final String SYSCTL_FILE = "/etc/sysctl.d/90-provision.conf";

    /** The names of the three authorities' files. */
    public static final String CA = "ca";

    public static final String ETCD_CA = "etcd/ca";
    public static final String FRONT_PROXY_CA = "front-proxy-ca";

    private Layout() {}

    public static String certificate(String name) {
        return PKI + "/" + name + ".crt";
    }

    public static String key(String name) {
        return PKI + "/" + name + ".key";
    }

    public static String kubeconfig(String name) {
        return CONFIG + "/" + name + ".conf";
    }
}
