package provision.components.controlplane;

import java.util.List;
import java.util.Optional;
import provision.cluster.Cluster;
import provision.cluster.Component;
import provision.cluster.Network;
import provision.cluster.Node;
import provision.cluster.Role;
import provision.components.ComponentDaemon;
import provision.components.Flags;
import provision.components.Identities;
import provision.components.Issued;
import provision.components.ServiceHealth;
import provision.host.Probe;
import provision.host.Script;
import provision.kube.Layout;
import provision.pki.Identity;
import provision.plan.Expectation;
import provision.plan.Footprint;
import provision.plan.Listener;
import provision.plan.Machine;
import provision.plan.Site;

/** The controller manager and the scheduler, which are set up and watched alike. */
public final class Controllers extends ComponentDaemon {
    public static final Controllers MANAGER = new Controllers(Component.CONTROLLER_MANAGER, 10257);
    public static final Controllers SCHEDULER = new Controllers(Component.SCHEDULER, 10259);

    private final int usualPort;

    private Controllers(Component component, int usualPort) {
        super(component);
        this.usualPort = usualPort;
    }

    @Override
    public boolean runsOn(Cluster cluster, Node node) {
        return node.is(Role.CONTROL_PLANE);
    }

    @Override
    protected Flags ours(Site site, Machine host) {
        Flags flags = new Flags()
                .kubeconfig("kubeconfig", name())
                .kubeconfig("authentication-kubeconfig", name())
                .kubeconfig("authorization-kubeconfig", name())
                .set("bind-address", Listener.LOOPBACK)
                .credential("tls-cert-file", "tls-private-key-file", name())
                .reading("client-ca-file", Layout.certificate(Layout.CA))
                .reading("requestheader-client-ca-file", Layout.certificate(Layout.FRONT_PROXY_CA))
                .set("profiling", false);
        if (component() == Component.CONTROLLER_MANAGER && site.network().nodePrefix() != Network.USUAL_NODE_PREFIX) {
            flags.set("node-cidr-mask-size", site.network().nodePrefix());
        }
        return component() == Component.SCHEDULER
                ? flags
                : flags.set("use-service-account-credentials", true)
                        .reading("service-account-private-key-file", Layout.SIGNING_KEY)
                        .reading("root-ca-file", Layout.certificate(Layout.CA))
                        .reading("cluster-signing-cert-file", Layout.CA_SIGNER)
                        .reading("cluster-signing-key-file", Layout.CA_SIGNER)
                        .set("allocate-node-cidrs", true)
                        .set("cluster-cidr", site.network().pods())
                        .set("service-cluster-ip-range", site.network().services());
    }

    @Override
    public List<Issued> identities(Site site, Machine host) {
        Identity identity = new Identity("system:" + name(), List.of(), Identities.LOOPBACK, true, true);
        return List.of(new Issued(name(), site.trust().cluster(), identity, Issued.Kubeconfig.CERTS));
    }

    /** Where it serves no page, all that can be watched is that its process stays up. */
    @Override
    public Expectation ready(Site site, Machine host) {
        return page(host)
                .map(at -> ServiceHealth.answers(
                        name(),
                        Probe.text(Script.of(
                                "https", at.address(), at.port(), "/healthz", "--tls-server-name=localhost"))))
                .orElse(Expectation.none(name() + " to run"));
    }

    @Override
    public Optional<Serving> serving(Site site, Machine host) {
        return page(host).filter(ours -> !sets(host.node(), "tls-cert-file"));
    }

    private Optional<Serving> page(Machine host) {
        String address = ServiceHealth.local(given(host.node(), "bind-address").orElse(""));
        String port = given(host.node(), "secure-port").orElse(Integer.toString(usualPort));
        return Optional.of(new Serving(name(), address, port, "localhost", "kubectl", false))
                .filter(any -> !port.equals("0"));
    }

    @Override
    public Footprint footprint(Site site, Machine host) {
        return Footprint.NONE.listening(Listener.scraped(securePort(host.node(), Listener.LOOPBACK, usualPort)));
    }
}
