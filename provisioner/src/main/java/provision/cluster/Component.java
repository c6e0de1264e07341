package provision.cluster;

/** A daemon that takes flags from the inventory. Its service and its binary have the same name. */
public enum Component {
    ETCD("etcd", "etcd_extra_args"),
    APISERVER("kube-apiserver", "kube_apiserver_extra_args"),
    CONTROLLER_MANAGER("kube-controller-manager", "kube_controller_manager_extra_args"),
    SCHEDULER("kube-scheduler", "kube_scheduler_extra_args"),
    KUBELET("kubelet", "kubelet_extra_args"),
    KUBE_PROXY("kube-proxy", "kube_proxy_extra_args"),
    FLANNELD("flanneld", "flannel_extra_args");

    private final String binary;
    private final String variable;

    Component(String binary, String variable) {
        this.binary = binary;
        this.variable = variable;
    }

    public String binary() {
        return binary;
    }

    public String variable() {
        return variable;
    }
}
