package provision.components;

import java.util.stream.Collectors;
import provision.cluster.Role;
import provision.kube.Layout;
import provision.plan.Machine;
import provision.plan.Site;

/** etcd's command line: mutual TLS for clients and peers, under an authority of its own. */
final class Etcd {
    private Etcd() {}

    static Flags flags(Site site, Machine host) {
        String members = site.cluster().with(Role.ETCD).stream()
                .map(node -> node.nodeName() + "=" + Ports.url(site.address(node), Ports.ETCD_PEER))
                .sorted()
                .collect(Collectors.joining(","));
        return new Flags()
                .set("name", host.node().nodeName())
                .set("data-dir", host.node().etcdDataDir())
                .set(
                        "listen-client-urls",
                        Ports.url(host.ip(), Ports.ETCD_CLIENT) + "," + Ports.url("127.0.0.1", Ports.ETCD_CLIENT))
                .set("advertise-client-urls", Ports.url(host.accessIp(), Ports.ETCD_CLIENT))
                .set("listen-peer-urls", Ports.url(host.ip(), Ports.ETCD_PEER))
                .set("initial-advertise-peer-urls", Ports.url(host.accessIp(), Ports.ETCD_PEER))
                .set("initial-cluster", members)
                .set("initial-cluster-token", site.clusterId())
                .set("client-cert-auth", true)
                .set("trusted-ca-file", Layout.certificate(Layout.ETCD_CA))
                .credential("cert-file", "key-file", "etcd/server")
                .set("peer-client-cert-auth", true)
                .set("peer-trusted-ca-file", Layout.certificate(Layout.ETCD_CA))
                .credential("peer-cert-file", "peer-key-file", "etcd/peer")
                .set("snapshot-count", 10000);
    }
}
