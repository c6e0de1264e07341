package provision.components;

import java.time.Duration;
import java.util.stream.Collectors;
import provision.cluster.Component;
import provision.cluster.Role;
import provision.kube.Layout;
import provision.plan.Machine;
import provision.plan.Site;

/** The command lines of the apiserver, the controller manager and the scheduler. */
final class ControlPlane {
    private ControlPlane() {}

    static Flags apiserver(Site site, Machine host) {
        String etcd = site.addresses(Role.ETCD).values().stream()
                .map(address -> Ports.url(address, Ports.ETCD_CLIENT))
                .collect(Collectors.joining(","));
        Flags flags = new Flags()
                .set("advertise-address", host.accessIp())
                .set("secure-port", Ports.APISERVER)
                .credential("tls-cert-file", "tls-private-key-file", "apiserver")
                .set("client-ca-file", Layout.certificate(Layout.CA))
                .set("authorization-mode", "Node,RBAC")
                .set("enable-admission-plugins", "NodeRestriction")
                .set("allow-privileged", true)
                .set("profiling", false)
                .set("etcd-servers", etcd)
                .set("etcd-cafile", Layout.certificate(Layout.ETCD_CA))
                .credential("etcd-certfile", "etcd-keyfile", "apiserver-etcd-client")
                .set("encryption-provider-config", Layout.ENCRYPTION_CONFIG)
                .set("kubelet-certificate-authority", Layout.certificate(Layout.CA))
                .credential("kubelet-client-certificate", "kubelet-client-key", "apiserver-kubelet-client")
                .set("kubelet-preferred-address-types", "InternalIP,ExternalIP,Hostname")
                .set("service-cluster-ip-range", site.network().services())
                .set(
                        "service-account-issuer",
                        "https://kubernetes.default.svc." + site.network().dnsDomain())
                .set("service-account-key-file", Layout.SIGNING_PUBLIC_KEY)
                .set("service-account-signing-key-file", Layout.SIGNING_KEY)
                .credential("proxy-client-cert-file", "proxy-client-key-file", "front-proxy-client")
                .set("requestheader-client-ca-file", Layout.certificate(Layout.FRONT_PROXY_CA))
                .set("requestheader-allowed-names", "front-proxy-client")
                .set("requestheader-username-headers", "X-Remote-User")
                .set("requestheader-group-headers", "X-Remote-Group")
                .set("requestheader-extra-headers-prefix", "X-Remote-Extra-");
        if (site.version(Component.APISERVER.binary(), host)
                .map(version -> version.atLeast(1, 27))
                .orElse(true)) {
            // Without it, open watches hold up every restart for a minute.
            flags.set("shutdown-watch-termination-grace-period", "2s");
        }
        // The apiserver refuses to start with both the file and the flag.
        if (host.node().extraFlags(Component.APISERVER).stream()
                .anyMatch(flag -> flag.name().equals("authorization-config"))) {
            flags.drop("authorization-mode");
        }
        return AuditLog.addTo(flags, host);
    }

    /**
     * The apiserver calls itself with a certificate that it makes in memory as it starts, and that lasts one year or,
     * in later releases, three. Each host has an hour of its own, so that they do not restart together.
     */
    static Duration apiserverLifespan(Machine host) {
        return Duration.ofDays(300)
                .plusHours(Math.floorMod(host.node().nodeName().hashCode(), 30 * 24));
    }

    static Flags controllerManager(Site site) {
        return apiClient(Component.CONTROLLER_MANAGER)
                .set("use-service-account-credentials", true)
                .set("service-account-private-key-file", Layout.SIGNING_KEY)
                .set("root-ca-file", Layout.certificate(Layout.CA))
                .credential("cluster-signing-cert-file", "cluster-signing-key-file", Layout.CA)
                .set("allocate-node-cidrs", true)
                .set("cluster-cidr", site.network().pods())
                .set("service-cluster-ip-range", site.network().services());
    }

    static Flags scheduler() {
        return apiClient(Component.SCHEDULER);
    }

    private static Flags apiClient(Component component) {
        String kubeconfig = Layout.kubeconfig(component.binary());
        return new Flags()
                .set("kubeconfig", kubeconfig)
                .set("authentication-kubeconfig", kubeconfig)
                .set("authorization-kubeconfig", kubeconfig)
                .set("bind-address", "127.0.0.1")
                .credential("tls-cert-file", "tls-private-key-file", component.binary())
                .set("client-ca-file", Layout.certificate(Layout.CA))
                .set("requestheader-client-ca-file", Layout.certificate(Layout.FRONT_PROXY_CA))
                .set("profiling", false);
    }
}
