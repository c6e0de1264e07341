package provision.cluster;

/** A daemon that takes flags from the inventory. Its service and its binary have the same name. */
public enum Component {
    ETCD("etcd", "etcd_extra_args", "--name"),
    APISERVER("kube-apiserver", "kube_apiserver_extra_args", "--cert-dir"),
    CONTROLLER_MANAGER("kube-controller-manager", "kube_controller_manager_extra_args", "--kubeconfig"),
    SCHEDULER("kube-scheduler", "kube_scheduler_extra_args", "--kubeconfig"),
    KUBELET("kubelet", "kubelet_extra_args", "--kubeconfig"),
    KUBE_PROXY("kube-proxy", "kube_proxy_extra_args", "--kubeconfig"),
    FLANNELD("flanneld", "flannel_extra_args", "--subnet-file");

    private final String binary;
    private final String variable;
    private final String textFlag;

    Component(String binary, String variable, String textFlag) {
        this.binary = binary;
        this.variable = variable;
        this.textFlag = textFlag;
    }

    public String binary() {
        return binary;
    }

    public String variable() {
        return variable;
    }

    /** One of its flags that takes any text, and does nothing with it before the version is printed. */
    public String textFlag() {
        return textFlag;
    }
}
