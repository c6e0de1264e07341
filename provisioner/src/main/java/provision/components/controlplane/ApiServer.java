package provision.components.controlplane;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.cluster.Cluster;
import provision.cluster.Component;
import provision.cluster.Node;
import provision.cluster.Role;
import provision.components.ApiObjects;
import provision.components.ComponentDaemon;
import provision.components.Flags;
import provision.components.Identities;
import provision.components.Issued;
import provision.components.etcd.Etcd;
import provision.host.ServiceSpec;
import provision.kube.Layout;
import provision.pki.Identity;
import provision.plan.Diagnosis;
import provision.plan.Expectation;
import provision.plan.Footprint;
import provision.plan.Listener;
import provision.plan.Machine;
import provision.plan.Resource;
import provision.plan.Rollout;
import provision.plan.Site;
import provision.plan.Trust;

/** The apiserver, with the kubectl and the admin's identity through which we ask it. */
public final class ApiServer extends ComponentDaemon {
    public static final ApiServer DAEMON = new ApiServer();

    private static final String KUBELET_CLIENT = "kube-apiserver-kubelet-client";

    private ApiServer() {
        super(Component.APISERVER);
    }

    @Override
    public boolean runsOn(Cluster cluster, Node node) {
        return node.is(Role.CONTROL_PLANE);
    }

    @Override
    public List<String> binaries() {
        return List.of(name(), "kubectl");
    }

    @Override
    protected List<String> after() {
        return List.of(Etcd.DAEMON.name());
    }

    @Override
    public List<Diagnosis.Suspect> dependsOn(Site site, Machine host) {
        return Etcd.DAEMON.on(site.with(Role.ETCD));
    }

    @Override
    public Expectation ready(Site site, Machine host) {
        return ApiHealth.ready(site, host);
    }

    @Override
    public Optional<Rollout> rollout(Site site, Machine host) {
        return Optional.of(
                Rollout.behind(ApiHealth.anotherServes(site, host), name(), ready(site, host), context -> {}));
    }

    /**
     * It calls itself with a certificate that it makes in memory as it starts, and that lasts one year or, in later
     * releases, three. Each host has an hour of its own, so that they do not restart together.
     */
    @Override
    public ServiceSpec spec(Site site, Machine host) {
        return super.spec(site, host)
                .replacedAfter(Duration.ofDays(300)
                        .plusHours(Math.floorMod(host.node().nodeName().hashCode(), 30 * 24)));
    }

    @Override
    public List<Resource> files(Site site, Machine host) {
        return Stream.concat(AuditLog.files(host).stream(), super.files(site, host).stream())
                .toList();
    }

    @Override
    public List<Issued> identities(Site site, Machine host) {
        Trust trust = site.trust();
        return List.of(
                new Issued(
                        "apiserver",
                        trust.cluster(),
                        new Identity(name(), List.of(), Identities.apiserverNames(site, host), true, false)),
                new Issued("apiserver-etcd-client", trust.etcd(), Identities.client("kube-apiserver-etcd-client")),
                new Issued("apiserver-kubelet-client", trust.cluster(), Identities.client(KUBELET_CLIENT)),
                new Issued("front-proxy-client", trust.frontProxy(), Identities.client("front-proxy-client")),
                new Issued(
                        "admin",
                        trust.cluster(),
                        Identities.client("provision:" + host.node().nodeName(), "system:masters"),
                        Issued.Kubeconfig.CERTS));
    }

    @Override
    public List<Map<String, Object>> rights() {
        return List.of(ApiObjects.binding(
                "provision:kubelet-api", "system:kubelet-api-admin", ApiObjects.subject("User", KUBELET_CLIENT)));
    }

    @Override
    public Optional<Serving> serving(Site site, Machine host) {
        return Optional.of(new Serving(
                        "apiserver",
                        host.ip(),
                        Integer.toString(site.network().apiPort()),
                        "kubernetes",
                        "kubectl",
                        false))
                .filter(ours -> !sets(host.node(), "tls-cert-file"));
    }

    @Override
    public Footprint footprint(Site site, Machine host) {
        Listener.Access access = new Listener.Access(
                "the apiserver",
                Listener.Reach.ANYONE,
                Listener.Client.nodes("nodes and pods cannot reach the apiserver"));
        return Footprint.NONE
                .listening(Listener.exposed(
                        securePort(host.node(), Listener.ANY, site.network().apiPort()), access))
                .with(Footprint.Kind.FOLDER, AuditLog.keptOn(host) ? List.of(AuditLog.FOLDER) : List.of());
    }

    /** Where its keys are in etcd. */
    public static String etcdPrefix(Site site) {
        return site.cluster().with(Role.CONTROL_PLANE).stream()
                .flatMap(node -> DAEMON.given(node, "etcd-prefix").stream())
                .findFirst()
                .orElse("/registry")
                .replaceAll("^/*(.*?)/*$", "/$1");
    }

    @Override
    protected Flags ours(Site site, Machine host) {
        String etcd =
                site.addresses(Role.ETCD).values().stream().map(Etcd::clientUrl).collect(Collectors.joining(","));
        Flags flags = new Flags()
                .set("advertise-address", host.accessIp())
                .set("secure-port", site.network().apiPort())
                .credential("tls-cert-file", "tls-private-key-file", "apiserver")
                .reading("client-ca-file", Layout.certificate(Layout.CA))
                .set("authorization-mode", "Node,RBAC")
                .set("enable-admission-plugins", "NodeRestriction")
                .set("allow-privileged", true)
                .set("profiling", false)
                .set("etcd-servers", etcd)
                .reading("etcd-cafile", Layout.certificate(Layout.ETCD_CA))
                .credential("etcd-certfile", "etcd-keyfile", "apiserver-etcd-client")
                .reading("encryption-provider-config", Layout.ENCRYPTION_CONFIG)
                .reading("kubelet-certificate-authority", Layout.certificate(Layout.CA))
                .credential("kubelet-client-certificate", "kubelet-client-key", "apiserver-kubelet-client")
                .set("kubelet-preferred-address-types", "InternalIP,ExternalIP,Hostname")
                .set("service-cluster-ip-range", site.network().services())
                .set(
                        "service-account-issuer",
                        "https://kubernetes.default.svc." + site.network().dnsDomain())
                .reading("service-account-key-file", Layout.SIGNING_PUBLIC_KEY)
                .reading("service-account-signing-key-file", Layout.SIGNING_KEY)
                .credential("proxy-client-cert-file", "proxy-client-key-file", "front-proxy-client")
                .reading("requestheader-client-ca-file", Layout.certificate(Layout.FRONT_PROXY_CA))
                .set("requestheader-allowed-names", "front-proxy-client")
                .set("requestheader-username-headers", "X-Remote-User")
                .set("requestheader-group-headers", "X-Remote-Group")
                .set("requestheader-extra-headers-prefix", "X-Remote-Extra-");
        // Without it, open watches hold up every restart for a minute.
        flags.set("shutdown-watch-termination-grace-period", "2s");
        // The apiserver refuses to start with both the file and the flag.
        if (sets(host.node(), "authorization-config")) {
            flags.drop("authorization-mode");
        }
        return AuditLog.addTo(flags, host);
    }
}
