package provision.components.network;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import provision.components.node.KubeProxy;
import provision.host.Fields;
import provision.host.FileState;
import provision.host.Probe;
import provision.host.Script;
import provision.kube.Documents;
import provision.kube.Layout;
import provision.plan.Change;
import provision.plan.Footprint;
import provision.plan.Machine;
import provision.plan.Resource;
import provision.plan.TextFile;

/** What our own pod networks share: a bridge on each node, set up by one CNI file. */
public final class Cni {
    public static final String FILE = Layout.CNI_CONFIG + "/10-provision.conflist";

    /** The rules of portmap, and those that masquerade the pods. */
    static final Footprint RULES = Footprint.NONE
            .with(Footprint.Kind.NETFILTER, KubeProxy.IPTABLES)
            .with(Footprint.Kind.NETFILTER, "xt_nat", "xt_multiport");

    /** The links' addresses, and the files in the CNI folder. */
    public static final Probe<Fields> STATE = Probe.of(Script.of("cni-state", FILE), text -> Fields.parse(text, '\t'));

    private Cni() {}

    static List<Resource> preparations(Machine host) {
        return unmanaged(host, List.of("cni0", "flannel*"));
    }

    /** NetworkManager would otherwise take the links' addresses and routes. "+=" keeps what other files list. */
    public static List<Resource> unmanaged(Machine host, List<String> links) {
        TextFile file = TextFile.of(
                "/etc/NetworkManager/conf.d/zz-provision.conf",
                links.stream()
                        .map(link -> "interface-name:" + link)
                        .collect(Collectors.joining(";", "[keyfile]\nunmanaged-devices+=", "\n")));
        Resource unmanaged = Resource.of(
                file.name(),
                FileState.withContent(file.name()),
                held -> file.against(held).stream()
                        .map(write -> Change.of(
                                        write.description() + ", and have NetworkManager reread it",
                                        Script.of(
                                                "reload-network-manager",
                                                write.script().text()))
                                .creating(write.creates())
                                .writing(write.path(), write.diff())
                                .reading(write.input()))
                        .toList());
        return host.facts().networkManager() ? List.of(unmanaged) : List.of();
    }

    /** Without the plugin's own masquerading, which would hide a pod's address from pods on other nodes. */
    static Resource bridge(Machine host, String podRange) {
        return file(Documents.map(
                "type",
                "bridge",
                "bridge",
                "cni0",
                "mtu",
                host.address().mtu(),
                "hairpinMode",
                true,
                "isDefaultGateway",
                true,
                "ipam",
                Documents.map("type", "host-local", "ranges", List.of(List.of(Map.of("subnet", podRange))))));
    }

    static Resource file(Map<String, Object> plugin) {
        Map<String, Object> portmap = Documents.map("type", "portmap", "capabilities", Map.of("portMappings", true));
        return json(FILE, Documents.map("name", "cbr0", "cniVersion", "0.3.1", "plugins", List.of(plugin, portmap)));
    }

    static Resource json(String path, Map<String, Object> data) {
        return TextFile.of(path, Documents.tree(data).toPrettyString() + "\n");
    }
}
