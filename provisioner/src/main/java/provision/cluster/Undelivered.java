package provision.cluster;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;
import provision.inventory.Value;

/** Finds the settings that ask for something which the cluster would not get. */
final class Undelivered {
    private static final List<Row> ROWS =
            VariableTable.ROWS.stream().filter(row -> row.has("asks")).toList();

    /** How the names in Kubespray's roles start, where other tools' do not. */
    private static final Pattern KUBESPRAYS = Pattern.compile(
            "(kube|kubelet|kubeadm|kubectl|kubernetes|etcd|containerd|crio|cri|crictl|runc|cni|kata"
                    + "|apiserver|loadbalancer_apiserver|audit_(log|policy|webhook)|coredns|nodelocaldns|dns_(min|cpu|memory|nodes|cores|autoscaler|prevent)"
                    + "|enable_(coredns|nodelocaldns|dns)|calico|typha|cilium|flannel|weave|multus|metallb|ingress_(nginx|alb|publish)|cert_manager|gateway_api"
                    + "|metrics_server|local_(path|volume)_provisioner|node_feature_discovery|scheduler_plugins|cinder|[a-z]+_csi|external_(openstack|vsphere)"
                    + "|pod_infra|drain|upgrade_node|systemd_resolved)_\\w+"
                    + "|system_\\w+_reserved|certificates_(duration|key_size)|disable_(fapolicyd|ipv6_dns)|\\w+_(custom_flags|image_repo)");

    private Undelivered() {}

    /** An error for each on which security, data or the network depend, and one warning for all the rest. */
    static List<Finding> judge(List<Settings> hosts) {
        Set<Finding> findings = new LinkedHashSet<>();
        Map<Origin, String> ignored = new LinkedHashMap<>();
        Set<String> judged = new HashSet<>();
        for (Settings host : hosts) {
            for (Row row : ROWS) {
                Origin origin = host.counts(row) ? host.origin(row.name()) : null;
                if (origin != null && !row.has("warns")) {
                    host.get(
                                    row.name(),
                                    setting -> asks(row, setting)
                                            ? List.of(setting.unsupported(row.text("asks"), row.fix()))
                                            : List.<Finding>of())
                            .ifPresent(findings::addAll);
                } else if (origin != null
                        && host.tolerant()
                                .get(
                                        row.name(),
                                        setting -> asks(row, setting)
                                                && !Row.spelt(setting.plain())
                                                        .equals(host.host().name()))
                                .orElseGet(() -> !host.isBlank(row.name()))) {
                    ignored.put(origin, "asks for " + row.text("asks") + "; instead: " + row.fix());
                }
            }
            host.host().variables().forEach((name, variable) -> {
                if (judged.add(name) && isStranger(name)) {
                    ignored.put(
                            variable.origin(),
                            "is not known; "
                                    + (name.endsWith("_repo")
                                            ? "download_mirrors moves any of our images"
                                            : "a daemon's setting can go into its *_extra_args, kubelet_config or containerd_config"));
                }
            });
        }
        if (!ignored.isEmpty()) {
            findings.add(Finding.warning(
                            "setting-ignored",
                            ignored.size() == 1
                                    ? "1 setting is not delivered"
                                    : ignored.size() + " settings are not delivered")
                    .seen(ignored.entrySet().stream()
                            .map(each -> each.getKey().variable() + " ("
                                    + new Origin(
                                            each.getKey().file(), each.getKey().line(), "") + ") " + each.getValue())
                            .collect(Collectors.joining("\n")))
                    .fix("do what each line says, then remove the variable; `provision explain NAME` tells more"));
        }
        return List.copyOf(findings);
    }

    private static boolean isStranger(String name) {
        return VariableTable.find(name).isEmpty()
                && KUBESPRAYS.matcher(name).matches()
                && VariableNames.meant(name).isEmpty();
    }

    private static boolean asks(Row row, Setting setting) {
        List<String> accepted = row.accepted();
        if (setting.value() instanceof Value.Scalar scalar) {
            String text = scalar.text().strip().replaceFirst("^ansible\\.builtin\\.", "");
            return !accepted.contains(text)
                    && scalar.asBoolean()
                            .filter(truth -> accepted.contains(truth.toString()))
                            .isEmpty();
        }
        // Some took a map with a switch of its own, in older releases.
        if (setting.value() instanceof Value.Mapping
                && setting.find("enabled").filter(on -> !on.bool()).isPresent()) {
            return false;
        }
        String text = Row.spelt(setting.plain());
        return !text.isEmpty() && !accepted.contains(text);
    }
}
