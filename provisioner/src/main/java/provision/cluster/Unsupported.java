package provision.cluster;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import provision.diagnostic.Finding;

/** Settings of Ansible and Kubespray that ask for something we would not deliver. Ignoring them would mislead. */
final class Unsupported {
    private static final List<Choice> CHOICES = List.of(
            new Choice(
                    "ansible_connection",
                    "a connection other than SSH",
                    List.of("ssh", "smart", "paramiko", "paramiko_ssh")),
            new Choice("ansible_become_method", "a way to root other than sudo", List.of("sudo")),
            new Choice("ansible_become_user", "a user other than root", List.of("root")),
            new Choice("container_manager", "another container runtime", List.of("containerd")),
            new Choice("etcd_deployment_type", "etcd in a container", List.of("host")),
            new Choice("kube_apiserver_port", "another apiserver port", List.of("6443")),
            new Choice("kube_network_node_prefix", "another size of node range", List.of("24")),
            new Choice("dns_mode", "another cluster DNS", List.of("coredns")));

    private static final List<Feature> SWITCHES = List.of(
            new Feature("ipv6_stack", "IPv6"),
            new Feature("enable_dual_stack_networks", "IPv6"),
            new Feature("etcd_kubeadm_enabled", "etcd in a container"),
            new Feature("etcd_events_cluster_enabled", "a second etcd cluster"),
            new Feature("kube_network_plugin_multus", "Multus"),
            new Feature("kube_proxy_remove", "a cluster without kube-proxy"),
            new Feature("kube_vip_enabled", "kube-vip"),
            new Feature("enable_nodelocaldns", "a node-local DNS cache"));

    private static final List<String> ADD_ONS = List.of(
            "argocd",
            "cert_manager",
            "csi_snapshot_controller",
            "dashboard",
            "gateway_api",
            "helm",
            "ingress_alb",
            "ingress_nginx",
            "local_path_provisioner",
            "local_volume_provisioner",
            "metallb",
            "metrics_server",
            "node_feature_discovery",
            "registry");

    private record Choice(String variable, String what, List<String> delivered) {}

    private record Feature(String variable, String what) {}

    private Unsupported() {}

    static List<Finding> in(Settings settings) {
        List<Finding> findings = new ArrayList<>();
        for (Choice choice : CHOICES) {
            judge(
                            settings,
                            choice.variable(),
                            value -> !choice.delivered()
                                    .contains(value.text().replaceFirst("^ansible\\.builtin\\.", "")),
                            choice.what(),
                            "remove it, or set it to " + choice.delivered().get(0))
                    .ifPresent(findings::add);
        }
        for (String addOn : ADD_ONS) {
            judge(
                            settings,
                            addOn + "_enabled",
                            Setting::bool,
                            "Kubespray's add-on " + addOn,
                            "set it to false, and list the add-on's YAML under `manifests`")
                    .ifPresent(findings::add);
        }
        for (Feature feature : SWITCHES) {
            judge(settings, feature.variable(), Setting::bool, feature.what(), "remove it, or set it to false")
                    .ifPresent(findings::add);
        }
        judge(
                        settings,
                        "kube_proxy_mode",
                        mode -> !mode.text().equals("iptables"),
                        "another kube-proxy mode",
                        "remove it; kube_proxy_extra_args can pass --proxy-mode")
                .ifPresent(findings::add);
        return findings;
    }

    private static Optional<Finding> judge(
            Settings settings, String variable, Predicate<Setting> asks, String what, String fix) {
        return settings.get(variable, setting -> Optional.of(setting).filter(asks))
                .flatMap(asking -> asking.map(setting -> setting.unsupported(what, fix)));
    }
}
