package provision.components.controlplane;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import provision.cluster.AddOnSettings;
import provision.cluster.Cidr;
import provision.cluster.Cluster;
import provision.cluster.Node;
import provision.cluster.Role;
import provision.components.Daemon;
import provision.components.ServiceHealth;
import provision.host.HostFacts;
import provision.host.HostRecord;
import provision.host.Probe;
import provision.host.Script;
import provision.host.ServiceSpec;
import provision.plan.Change;
import provision.plan.Expectation;
import provision.plan.Machine;
import provision.plan.Resource;
import provision.plan.Site;
import provision.plan.TextFile;
import provision.plan.Work;

/** The distribution's keepalived, which keeps {@code kube_vip_address} on a control-plane host whose apiserver is ready. */
public final class Keepalived implements Daemon {
    public static final Keepalived DAEMON = new Keepalived();

    private static final String CONFIG = "/etc/keepalived/provision.conf";

    /** All have one priority, so a host that comes back takes nothing over. If none is ready, the address stays. With multicast, a further host changes nothing on the others. */
    private static final String TEMPLATE = """
   # Written by provision, which undoes edits. Change the inventory instead.
   global_defs {
       script_user root
   }
   vrrp_script apiserver {
       script "'%s' --kubeconfig=/etc/kubernetes/admin.conf --cache-dir=/dev/null get --raw /readyz"
       interval 2
       timeout 5
       fall 2
       weight -50
   }
   vrrp_instance kubernetes {
       state BACKUP
       interface %s
       virtual_router_id %d
       priority 100
       advert_int 1
       virtual_ipaddress {
           %s/32
       }
       track_script {
           apiserver
       }
   }
   """;

    private Keepalived() {}

    /** Not the distribution's unit, which stays the user's. */
    @Override
    public String name() {
        return "provision-keepalived";
    }

    @Override
    public boolean runsOn(Cluster cluster, Node node) {
        return node.is(Role.CONTROL_PLANE)
                && !cluster.addOns().floatingAddress().isEmpty();
    }

    @Override
    public List<String> binaries() {
        return List.of();
    }

    @Override
    public ServiceSpec spec(Site site, Machine host) {
        return new ServiceSpec(
                name(),
                "The floating address of the Kubernetes API",
                List.of(
                        "/usr/sbin/keepalived",
                        "--dont-fork",
                        "--log-console",
                        "--no-syslog",
                        "--vrrp",
                        "--use-file=" + CONFIG,
                        "--pid=/run/keepalived-provision.pid",
                        "--vrrp_pid=/run/keepalived-provision-vrrp.pid"),
                Map.of(),
                List.of(),
                false);
    }

    @Override
    public List<String> inputs(Site site, Machine host) {
        return List.of(CONFIG);
    }

    /** The router's id is the address's last byte, so that two clusters on one network differ. */
    @Override
    public List<Resource> files(Site site, Machine host) {
        String address = site.cluster().addOns().floatingAddress();
        int last = Integer.parseInt(address.substring(address.lastIndexOf('.') + 1));
        return List.of(TextFile.of(
                CONFIG,
                TEMPLATE.formatted(
                        host.binary("kubectl"),
                        link(site, host).orElse(host.address().link()),
                        last == 0 ? 255 : last,
                        address)));
    }

    /** {@code kube_vip_interface}, else the link whose subnet has the address. */
    public static Optional<String> link(Site site, Machine host) {
        AddOnSettings settings = site.cluster().addOns();
        String given = settings.values().getOrDefault("kube_vip_interface", "").toString();
        return host.facts().addresses().stream()
                .filter(own -> given.isEmpty()
                        ? own.prefix() < 32 && new Cidr(own.ip(), own.prefix()).contains(settings.floatingAddress())
                        : own.link().equals(given))
                .map(HostFacts.Address::link)
                .findFirst();
    }

    @Override
    public Expectation ready(Site site, Machine host) {
        return ServiceHealth.answers(
                name(),
                Probe.text(Script.of(
                        "apiserver-ready",
                        site.cluster().addOns().floatingAddress(),
                        Integer.toString(site.network().apiPort()))));
    }

    /** Runs it, or takes it away where it is no longer wanted. */
    public Work work(Site site, Machine host) {
        if (runsOn(site.cluster(), host.node())) {
            return Work.NONE.run(service(site, host));
        }
        return !host.facts().served().contains(name())
                ? Work.NONE
                : Work.NONE.want(Resource.of(
                        "the floating address",
                        Probe.exists(HostRecord.FOLDER + "/served/" + name()),
                        held -> held.stream()
                                .map(any -> Change.of(
                                        "remove " + name(),
                                        Script.of("retire-service", name(), CONFIG)
                                                .after(host.init()
                                                        .remove(List.of(name()))
                                                        .text())))
                                .toList()));
    }
}
