package provision.reset;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.plan.Change;
import provision.plan.Resource;

/** One kind of thing that a host should no longer have. Its script lists them, removes them, and checks. */
enum Part implements Resource {
    STEPS("end the playbook's services"),
    IMAGES("take our containers and images out of the shared containerd"),
    PODS("end the pods"),
    MOUNTS("unmount the pods' volumes and network namespaces"),
    CGROUPS("remove the pods' cgroups"),
    LINKS("remove the pod network's links and routes"),
    RULES("remove the cluster's packet-filter rules"),
    DATA("delete the daemons' data"),
    FILES("delete our files"),
    SETTINGS("put kernel and firewall settings back, and remove etcd's user"),
    PACKAGES("remove the packages that we installed"),
    RECORDS("delete our records of the host");

    private final String action;

    Part(String action) {
        this.action = action;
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

    static Script script(String name, String mode) {
        return Script.of("reset-library", mode).followedBy("reset-undo").followedBy("reset-" + name);
    }

    private Script script(String mode) {
        return script(name().toLowerCase(Locale.ROOT), mode);
    }

    private Probe<Listing> probe(String mode) {
        return Probe.of(script(mode), Listing::parse).within(Duration.ofMinutes(2));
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
                : List.of(Change.of(action, script("remove")).writing("", String.join("\n", going)));
    }
}
