package provision.cluster;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;
import provision.diagnostic.Spelling;
import provision.inventory.Inventory;
import provision.inventory.Variable;

/** The variables that we read, and the names that look like a slip for one of them. */
final class VariableNames {
    static final List<String> CURRENT = words("""
            ansible_host ansible_port ansible_user ansible_password ansible_ssh_private_key_file ansible_become
            ansible_become_password ansible_ssh_common_args ansible_ssh_extra_args ansible_ssh_args
            ansible_host_key_checking
            ip access_ip flannel_interface kube_version etcd_version flannel_version containerd_version
            runc_version cni_version flannel_cni_version pod_infra_version coredns_version busybox_version
            haproxy_version
            download_checksums
            kube_service_addresses kube_pods_subnet cluster_dns dns_domain kube_network_plugin flannel_backend_type
            kube_apiserver_extra_args kube_controller_manager_extra_args kube_scheduler_extra_args kubelet_extra_args
            kube_proxy_extra_args etcd_extra_args flannel_extra_args kubelet_config node_labels node_taints
            kube_kubeadm_apiserver_extra_args kube_kubeadm_controller_extra_args kube_kubeadm_scheduler_extra_args
            kubelet_custom_flags kubelet_config_extra_args etcd_extra_vars
            loadbalancer_apiserver supplementary_addresses_in_ssl_keys artifacts_dir artifacts download_mirrors
            bin_dir etcd_data_dir containerd_registries_mirrors http_proxy https_proxy no_proxy additional_no_proxy
            install_packages manage_firewall preinstall_selinux_state containerd_enable_selinux preload_images manifests
            """);

    /** Strongest first: Ansible lets a plugin's own spelling win over the general one, wherever each is set. */
    private static final Map<String, List<String>> SPELLINGS = Map.of(
            "ansible_host", words("ansible_ssh_host ansible_host"),
            "ansible_port", words("ansible_ssh_port ansible_port"),
            "ansible_user", words("ansible_ssh_user ansible_user"),
            "ansible_password", words("ansible_ssh_password ansible_ssh_pass ansible_password"),
            "ansible_host_key_checking", words("ansible_ssh_host_key_checking ansible_host_key_checking"),
            "ansible_ssh_private_key_file", words("ansible_ssh_private_key_file ansible_private_key_file"),
            "ansible_become_password",
                    words("ansible_sudo_pass ansible_sudo_password ansible_become_pass ansible_become_password"));

    private static final List<String> ALL =
            CURRENT.stream().flatMap(name -> spellings(name).stream()).toList();

    /** Real variables of Ansible and Kubespray that happen to be close to ours. */
    private static final List<String> FOREIGN = words("""
            ansible_scp_extra_args ansible_sftp_extra_args ansible_become_flags ansible_su_pass
            ansible_sudo_user ansible_sudo_flags ansible_su_user ansible_become_user ansible_ssh_pipelining
            access_ip6 ftp_proxy kube_pods_subnets
            """);

    private static final Map<String, String> COMMON_SLIPS = Map.of(
            "ansible_pass", "ansible_password",
            "ansible_username", "ansible_user",
            "ansible_ssh_key_file", "ansible_ssh_private_key_file",
            "kube_controller_extra_args", "kube_controller_manager_extra_args",
            "flanneld_extra_args", "flannel_extra_args");

    private VariableNames() {}

    static List<String> spellings(String name) {
        return SPELLINGS.getOrDefault(name, List.of(name));
    }

    static List<Finding> nearMisses(List<Inventory.Host> hosts) {
        Map<String, Optional<String>> verdicts = new HashMap<>();
        Set<Finding> findings = new LinkedHashSet<>();
        for (Inventory.Host host : hosts) {
            host.variables()
                    .forEach((name, variable) -> verdicts.computeIfAbsent(name, VariableNames::meant)
                            .ifPresent(meant -> findings.add(nearMiss(variable, meant))));
        }
        return List.copyOf(findings);
    }

    private static Finding nearMiss(Variable variable, String meant) {
        String shown = Setting.shown(variable.name());
        Origin origin = new Origin(variable.origin().file(), variable.origin().line(), shown);
        if (shown.equals(meant + "...")) {
            return Finding.error("variable-invalid", meant + " runs on into its value")
                    .seen("YAML reads the name and the value as one key")
                    .from(origin)
                    .fix("write \"" + meant + ": value\", with a colon and a space");
        }
        return Finding.warning("variable-misspelt", shown + " is ignored, and looks like " + meant)
                .from(origin)
                .fix("rename it to " + meant + ", unless it belongs to another tool");
    }

    private static Optional<String> meant(String name) {
        if (ALL.contains(name) || FOREIGN.contains(name)) {
            return Optional.empty();
        }
        String word =
                name.replaceFirst("(?s)[\\s:=].*", "").toLowerCase(Locale.ROOT).replace('-', '_');
        if (ALL.contains(word)) {
            return Optional.of(word);
        }
        // Short names are close to many unrelated ones.
        int allowed = word.length() < 7 ? 0 : word.length() < 14 ? 1 : 2;
        return Optional.ofNullable(COMMON_SLIPS.get(word))
                .or(() -> Spelling.nearest(word, ALL).filter(near -> Spelling.distance(word, near) <= allowed));
    }

    private static List<String> words(String text) {
        return List.of(text.strip().split("\\s+"));
    }
}
