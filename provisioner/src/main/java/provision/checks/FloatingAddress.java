package provision.checks;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.cluster.AddOnSettings;
import provision.cluster.Endpoint;
import provision.cluster.Role;
import provision.components.controlplane.Keepalived;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.plan.Check;
import provision.plan.Expectation;
import provision.plan.Machine;
import provision.plan.Site;
import provision.plan.Work;

/** {@code kube_vip_address} can be ours, and once it is, one control-plane host holds it. */
public final class FloatingAddress implements Check {
    private static final String ID = "floating-address";
    private static final String HELD = "held";
    private static final int TRIES = 10;

    private static String address(Site site) {
        return site.cluster().addOns().floatingAddress();
    }

    private static Probe<String> holder(Site site) {
        return Probe.text(Script.of(
                "floating-address",
                address(site),
                Integer.toString(site.network().apiPort())));
    }

    /** Those outside the limit are asked too, since one of them may hold it. */
    @Override
    public List<Round> rounds() {
        return List.of((site, seen) -> address(site).isEmpty() || !unfit(site).isEmpty()
                ? Map.of()
                : site.with(Role.CONTROL_PLANE).stream()
                        .collect(Collectors.toMap(Machine::name, host -> List.of(holder(site)))));
    }

    @Override
    public List<Finding> judgeTogether(Site site, Map<String, Observations> seen) {
        if (address(site).isEmpty() || !unfit(site).isEmpty()) {
            return address(site).isEmpty() ? List.of() : unfit(site);
        }
        Function<Machine, String> answers = host -> seen.getOrDefault(host.name(), Observations.NONE)
                .get(holder(site))
                .ignoringUnknown()
                .orElse("");
        List<Machine> hosts = site.with(Role.CONTROL_PLANE);
        if (hosts.stream().anyMatch(host -> host.facts().served().contains(Keepalived.DAEMON.name()))) {
            return List.of();
        }
        return hosts.stream()
                .filter(host -> !answers.apply(host).isEmpty())
                .limit(1)
                .map(host -> error(site, "kube_vip_address is in use")
                        .seen(
                                answers.apply(host).equals(HELD)
                                        ? host.name() + " has " + address(site)
                                        : "the machine " + answers.apply(host) + " answers " + host.name() + " for "
                                                + address(site))
                        .fix("choose a free address in the control plane's subnet, or stop what holds this one"))
                .toList();
    }

    private static List<Finding> unfit(Site site) {
        Endpoint balancer = site.cluster().loadBalancer();
        if (balancer != null
                && balancer.address().equals(address(site))
                && balancer.port() != site.network().apiPort()) {
            return List.of(error(site, "nothing would listen on the port of loadbalancer_apiserver")
                    .seen("the floating address leads straight to an apiserver, on port "
                            + site.network().apiPort())
                    .fix("set loadbalancer_apiserver.port to " + site.network().apiPort()));
        }
        return Stream.concat(
                        site.machines().values().stream()
                                .filter(host -> host.ip().equals(address(site)))
                                .map(host -> error(site, "kube_vip_address is a host's own address")
                                        .seen(host.name() + " has " + address(site))
                                        .fix("choose a free address in the control plane's subnet")),
                        site.with(Role.CONTROL_PLANE).stream()
                                .filter(host -> Keepalived.link(site, host).isEmpty())
                                .map(
                                        host -> error(site, "no interface of the host can take kube_vip_address")
                                                .on(host.name())
                                                .seen(address(site) + "; the host has "
                                                        + host.facts().addresses().stream()
                                                                .map(own -> own.ip() + "/" + own.prefix() + " on "
                                                                        + own.link())
                                                                .collect(Collectors.joining(", ")))
                                                .fix(
                                                        "choose an address in a subnet that all control-plane hosts share, and leave kube_vip_interface out")))
                .toList();
    }

    private static List<Finding> split(Site site, Function<Machine, String> answers) {
        List<String> holders = site.with(Role.CONTROL_PLANE).stream()
                .filter(host -> answers.apply(host).equals(HELD))
                .map(Machine::name)
                .toList();
        return holders.size() < 2
                ? List.of()
                : List.of(
                        error(site, "several hosts hold the floating address")
                                .seen(String.join(", ", holders) + " have " + address(site))
                                .fix(
                                        "let VRRP (IP protocol 112, to 224.0.0.18) pass between the control-plane hosts; most clouds carry none, so use loadbalancer_apiserver there"));
    }

    /** Once keepalived runs everywhere. An election takes a few seconds. */
    public static Work heldOnce(Site site) {
        if (address(site).isEmpty()) {
            return Work.NONE;
        }
        List<Machine> holders = site.with(Role.CONTROL_PLANE).stream()
                .filter(host -> host.facts().addresses().stream()
                        .anyMatch(own -> own.ip().equals(address(site))))
                .toList();
        return Work.NONE
                .watch(Expectation.finding(
                        "one holder of the floating address", split(site, host -> holders.contains(host) ? HELD : "")))
                .act("", context -> {
                    for (int tries = 1; ; tries++) {
                        List<Finding> findings = split(
                                site,
                                host -> context.ask(host, holder(site))
                                        .ignoringUnknown()
                                        .orElse(""));
                        if (findings.isEmpty()) {
                            return;
                        }
                        if (tries == TRIES) {
                            throw new Failure(findings);
                        }
                        Thread.sleep(1000);
                    }
                });
    }

    private static Finding error(Site site, String message) {
        return Finding.error(ID, message).from(site.cluster().origin(AddOnSettings.FLOATING));
    }
}
