package provision.playbook;

import java.util.List;
import java.util.Optional;
import provision.components.Kernel;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.inventory.Inventory;
import provision.plan.Change;
import provision.plan.Resource;

/** A kernel setting, now and from the next boot. */
record SysctlStep(String name, String value, Origin origin) implements OwnStep, Resource {
    static Optional<OwnStep> read(PlaybookMap keys) {
        keys.only(List.of("name", "value")).needs("sysctl", "name", "value");
        Optional<String> name = keys.matching("name", "\\w+([./][\\w-]+)+", "a name such as vm.max_map_count");
        Optional<String> value =
                keys.matching("value", "[\\t\\x20-\\x7e]+", "one line").map(SysctlStep::spaced);
        return name.flatMap(setting -> value.filter(text -> keys.holds(
                        "value",
                        !Kernel.SYSCTLS.contains(setting.replace('/', '.')) || text.equals("1"),
                        "pods need " + setting + " to be 1",
                        "remove the step: the stage prepare sets it"))
                .map(text -> new SysctlStep(setting, text, keys.origin("name"))));
    }

    /** The kernel prints tabs between the numbers of one setting. */
    private static String spaced(String text) {
        return text.strip().replaceAll("\\s+", " ");
    }

    /** The file comes second, so that a value which the kernel refuses is not left for the next boot. */
    @Override
    public List<Resource> on(Inventory.Host host, List<Resource> earlier) {
        String file = "/etc/sysctl.d/99-provision-" + name.replace('/', '.') + ".conf";
        return List.of(
                this,
                new OwnFile(file, new OwnFile.Access("644", "", ""), Content.of(name + " = " + value + "\n"), origin));
    }

    /** As in sysctl.d, a dot and a slash swap meanings unless a slash comes first, for links such as eth0.100. */
    private String path() {
        return "/proc/sys/"
                + (name.matches("\\w+/.*")
                        ? name
                        : name.replace('/', ' ').replace('.', '/').replace(' ', '.'));
    }

    private Probe<String> probe() {
        return Probe.of(Script.of("sysctl", path()), SysctlStep::spaced);
    }

    @Override
    public List<Probe<?>> probes() {
        return List.of(probe());
    }

    @Override
    public List<Change> compare(Observations seen) {
        String held = seen.known(probe(), name)
                .orElseThrow(() -> new Failure(Finding.error("step-failed", "the kernel has no setting " + name)
                        .seen(path() + " does not exist")
                        .from(origin)
                        .fix("fix the name, or load the module that brings it in a step above this one")));
        return held.equals(value)
                ? List.of()
                : List.of(Change.of("set " + name + " to " + value, Script.of("set-sysctl", path(), value))
                        .because("it is " + held));
    }
}
