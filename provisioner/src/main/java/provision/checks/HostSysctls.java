package provision.checks;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import provision.components.Kernel;
import provision.diagnostic.Finding;
import provision.host.Fields;
import provision.host.Script;
import provision.kube.Layout;
import provision.plan.Machine;
import provision.plan.Site;

/** The kernel settings that {@code prepare} and the kubelet make can be made, and will outlast a boot. */
final class HostSysctls extends HostReading {
    /** The kubelet sets these as it starts, and exits if it cannot. */
    private static final Map<String, String> KUBELETS = Map.of(
            "vm.overcommit_memory",
            "1",
            "vm.panic_on_oom",
            "0",
            "kernel.panic",
            "10",
            "kernel.panic_on_oops",
            "1",
            "kernel.keys.root_maxkeys",
            "1000000",
            "kernel.keys.root_maxbytes",
            "25000000");

    private static final Pattern ASSIGNMENT = Pattern.compile("(.+?:\\d+):\\s*-?([\\w./-]+)\\s*=\\s*(\\S+).*");
    private static final String OURS = Layout.SYSCTL_FILE.substring(Layout.SYSCTL_FILE.lastIndexOf('/') + 1);

    private record Assignment(String place, String name, String value) {
        /** The kernel has two names for the one switch. */
        String setting() {
            return name.replace('/', '.').replace("net.ipv4.conf.all.forwarding", "net.ipv4.ip_forward");
        }
    }

    HostSysctls() {
        super("sysctl-overridden", "which kernel settings the host makes at boot");
    }

    @Override
    boolean concerns(Machine host) {
        return host.node().runsPods();
    }

    @Override
    Script script(Site site, Machine host) {
        return Script.of("sysctls", List.copyOf(wanted(site, host).keySet()));
    }

    private static Map<String, String> wanted(Site site, Machine host) {
        Map<String, String> wanted =
                new TreeMap<>(new KubeletSettings(site, host).hasGate("KubeletInUserNamespace") ? Map.of() : KUBELETS);
        Kernel.SYSCTLS.forEach(name -> wanted.put(name, "1"));
        return wanted;
    }

    @Override
    List<Finding> assess(Site site, Machine host, Fields fields) {
        return Stream.concat(
                        fixed(wanted(site, host), fields).stream(),
                        Kernel.SYSCTLS.stream().flatMap(name -> undone(name, fields).stream()))
                .toList();
    }

    private static Optional<Finding> fixed(Map<String, String> wanted, Fields fields) {
        List<String> wrong = fields.all("fixed").stream()
                .map(line -> line.split(" ", 2))
                .filter(words -> !words[1].equals(wanted.getOrDefault(words[0], words[1])))
                .map(words -> words[0] + " is " + words[1] + " and must be " + wanted.get(words[0]))
                .toList();
        if (wrong.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(
                Finding.error("sysctl-read-only", "kernel settings that a node needs cannot be changed on this host")
                        .seen(String.join("\n", wrong))
                        .fix(
                                "set the net.* ones in the container's definition and the others on the machine that runs it, or make /proc/sys writable"));
    }

    private static Optional<Finding> undone(String name, Fields fields) {
        // Each of these lines starts with the name by which its file is sorted.
        Stream<String> later = fields.all("line").stream()
                .map(line -> line.split("/ ", 2))
                .filter(parts -> parts[0].compareTo(OURS) > 0)
                .map(parts -> parts[1]);
        List<Assignment> assignments = Stream.concat(later, fields.all("last").stream())
                .map(ASSIGNMENT::matcher)
                .filter(Matcher::matches)
                .map(form -> new Assignment(form.group(1), form.group(2), form.group(3)))
                .filter(assignment -> assignment.setting().equals(name))
                .toList();
        return assignments.stream()
                .reduce((first, second) -> second)
                .filter(last -> !last.value().equals("1"))
                .map(last -> Finding.warning(
                                "sysctl-overridden",
                                "a file turns " + name + " off at boot, which cuts the node's pods off")
                        .seen(last.place() + " sets " + last.name() + " = " + last.value() + ", and is applied after "
                                + Layout.SYSCTL_FILE)
                        .fix("remove that line, or make it 1"));
    }
}
