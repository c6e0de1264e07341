package provision.components;

/** The ports that the daemons listen on. */
public final class Ports {
    public static final int ETCD_CLIENT = 2379;
    public static final int ETCD_PEER = 2380;
    public static final int APISERVER = 6443;
    public static final int VXLAN = 8472;
    public static final int FLANNELD_HEALTH = 10244;
    public static final int KUBELET_HEALTH = 10248;
    public static final int KUBE_PROXY_METRICS = 10249;
    public static final int KUBELET = 10250;
    public static final int KUBE_PROXY_HEALTH = 10256;
    public static final int CONTROLLER_MANAGER = 10257;
    public static final int SCHEDULER = 10259;

    private Ports() {}

    public static String url(String address, int port) {
        return "https://" + address + ":" + port;
    }
}
