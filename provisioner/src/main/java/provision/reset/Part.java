package provision.reset;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import provision.addons.AddOn;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.plan.Change;
import provision.plan.Resource;

/** One kind of thing that a host should no longer have. Its script lists them, removes them, and checks. */
record Part(String name, String action, Function<String, Script> script) implements Resource {
    static final Part STEPS = of("steps", "end the playbook's services");
    static final Part IMAGES = of("images", "take our containers and images out of the shared containerd");
    static final Part RECORDS = of("records", "delete our records of the host");

    static Part of(String name, String action) {
        return of(name, action, List.of());
    }

    private static Part of(String name, String action, List<String> arguments) {
        return new Part(
                name,
                action,
                mode -> Script.of(
                                "reset-library",
                                Stream.concat(Stream.of(mode), arguments.stream())
                                        .toList())
                        .followedBy("reset-undo")
                        .followedBy("rules-library")
                        .followedBy("reset-" + name));
    }

    /**
     * What goes once no service is left, in order.
     *
     * @param links a service, then a link that goes if that service is ours, and so on
     * @param network the host's pod network, if that is an add-on
     */
    static List<Part> afterServices(List<String> links, Optional<AddOn> network) {
        List<Part> parts = new ArrayList<>(List.of(
                of("pods", "end the pods"),
                of("mounts", "unmount the pods' volumes and network namespaces"),
                of("cgroups", "remove the pods' cgroups"),
                of("links", "remove the pod network's links and routes", links),
                of("rules", "remove the cluster's packet-filter rules"),
                of("data", "delete the daemons' data"),
                of("files", "delete our files"),
                of("settings", "put kernel and firewall settings back, and remove etcd's user"),
                of("packages", "remove the packages that we installed")));
        network.ifPresent(addOn -> parts.add(
                parts.stream().map(Part::name).toList().indexOf("links"),
                new Part(
                        addOn.name(),
                        "remove what " + addOn.name() + " has left",
                        mode -> addOn.script("reset.sh", List.of())
                                .after(Script.of("reset-library", mode)
                                        .followedBy("rules-library")
                                        .text()))));
        return parts;
    }

    /** What a script printed: the things that are to go, and those that it leaves alone. */
    record Listing(List<String> going, List<String> staying) {
        static Listing parse(String text) {
            return new Listing(
                    text.lines()
                            .filter(line -> !line.isBlank() && !line.startsWith("!"))
                            .distinct()
                            .toList(),
                    text.lines()
                            .filter(line -> line.startsWith("!"))
                            .map(line -> line.substring(1))
                            .toList());
        }
    }

    private Probe<Listing> probe(String mode) {
        return Probe.of(script.apply(mode), Listing::parse).within(Duration.ofMinutes(2));
    }

    /** What is still there once it has been removed. */
    Probe<Listing> remains() {
        return probe("check");
    }

    @Override
    public List<Probe<?>> probes() {
        return List.of(probe("list"));
    }

    @Override
    public List<Change> compare(Observations seen) {
        List<String> going = seen.known(probe("list"), "what is to be removed")
                .map(Listing::going)
                .orElse(List.of());
        return going.isEmpty()
                ? List.of()
                : List.of(Change.of(action, script.apply("remove")).writing("", String.join("\n", going)));
    }
}
