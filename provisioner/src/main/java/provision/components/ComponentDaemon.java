package provision.components;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import provision.cluster.Component;
import provision.cluster.Flag;
import provision.cluster.Node;
import provision.cluster.Role;
import provision.components.controlplane.ApiServer;
import provision.host.ServiceSecrets;
import provision.host.ServiceSpec;
import provision.plan.Diagnosis;
import provision.plan.Listener;
import provision.plan.Machine;
import provision.plan.Resource;
import provision.plan.Site;
import provision.plan.TextFile;

/** A daemon that takes flags from the inventory. Unless it says otherwise, it is a client of the API. */
public abstract class ComponentDaemon implements Daemon {
    private final Component component;

    protected ComponentDaemon(Component component) {
        this.component = component;
    }

    protected abstract Flags ours(Site site, Machine host);

    /** The services that start before it at boot. */
    protected List<String> after() {
        return List.of(Component.APISERVER.binary());
    }

    protected Map<String, String> environment(Machine host) {
        return Map.of();
    }

    /** The variable that it reads in place of a flag; "" if it takes that only on its command line. */
    protected String variable(Flag flag) {
        return "";
    }

    public Component component() {
        return component;
    }

    @Override
    public String name() {
        return component.binary();
    }

    /** Ours, with the inventory's in place of those of the same name. */
    public List<Flag> flags(Site site, Machine host) {
        return ours(site, host).with(host.node().extraFlags(component));
    }

    /** The value that it ends up with for one flag. */
    public Optional<String> flag(Site site, Machine host, String name) {
        return Flags.last(flags(site, host), name).map(Flag::value);
    }

    /** The inventory's value for one flag. Unlike ours, it depends on no version, and so on no artifact. */
    public Optional<String> given(Node node, String name) {
        return Flags.last(node.extraFlags(component), name).map(Flag::value);
    }

    /** Whether the inventory sets any of these, with a value or without. */
    public boolean sets(Node node, String... names) {
        return Stream.of(names)
                .anyMatch(name -> Flags.last(node.extraFlags(component), name).isPresent());
    }

    @Override
    public ServiceSpec spec(Site site, Machine host) {
        List<String> command = new ArrayList<>(List.of(host.binary(name())));
        List<Flag> flags = flags(site, host);
        Map<String, String> variables = new HashMap<>();
        List<String> arguments = new ArrayList<>();
        for (Flag secret : flags.stream().filter(Flag::secret).toList()) {
            if (variable(secret).isEmpty()) {
                arguments.add(secret.argument());
            } else {
                variables.put(variable(secret), Objects.toString(secret.value()));
            }
        }
        flags.stream()
                .filter(flag -> !variables.containsKey(variable(flag)))
                .forEach(flag -> command.add(flag.argument()));
        return new ServiceSpec(
                        name(), name() + " of the Kubernetes cluster", command, environment(host), after(), false)
                .keeping(new ServiceSecrets(variables, arguments));
    }

    @Override
    public List<String> inputs(Site site, Machine host) {
        return ours(site, host).inputs(host.node().extraFlags(component));
    }

    /** The user's flags, with any settings that stand for one. */
    public List<Flag> usersSettings(Node node) {
        return node.extraFlags(component);
    }

    /** Those that the inventory delivers. */
    @Override
    public List<Resource> files(Site site, Machine host) {
        return host.node().extraFlags(component).stream()
                .<Resource>flatMap(flag -> Stream.ofNullable(flag.content())
                        .map(content ->
                                new TextFile(Objects.requireNonNull(flag.value()), "600", content, flag.concealed())))
                .toList();
    }

    @Override
    public List<Diagnosis.Suspect> dependsOn(Site site, Machine host) {
        List<Machine> servers = host.is(Role.CONTROL_PLANE) ? List.of(host) : site.with(Role.CONTROL_PLANE);
        return Stream.concat(ApiServer.DAEMON.dependsOn(site, host).stream(), ApiServer.DAEMON.on(servers).stream())
                .toList();
    }

    /** The socket of its {@code --bind-address} and {@code --secure-port}. */
    protected List<Listener> securePort(Node node, String usualAddress, int usualPort) {
        return Listener.tcp(
                name(),
                given(node, "bind-address").orElse(usualAddress) + ":"
                        + given(node, "secure-port").orElse(Integer.toString(usualPort)),
                0);
    }
}
