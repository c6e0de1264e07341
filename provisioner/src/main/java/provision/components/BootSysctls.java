package provision.components;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import provision.host.Fields;
import provision.kube.Layout;

/** The lines of the host's own files that turn one of {@link Kernel#SYSCTLS} off after our file has turned it on. */
public final class BootSysctls {
    /** The service that sets ours again. Under upstart, containerd's job does. */
    public static final String SERVICE = "provision-sysctl";

    private static final Pattern ASSIGNMENT = Pattern.compile("(.+?:\\d+):\\s*-?([\\w./-]+)\\s*=\\s*(\\S+).*");
    private static final String OURS = Layout.SYSCTL_FILE.substring(Layout.SYSCTL_FILE.lastIndexOf('/') + 1);

    /** One line, whose place is its file and number. */
    public record Assignment(String place, String name, String value) {
        /** The kernel has two names for the one switch. */
        public String setting() {
            return name.replace('/', '.').replace("net.ipv4.conf.all.forwarding", "net.ipv4.ip_forward");
        }
    }

    private BootSysctls() {}

    /** Reads what sysctls.sh printed. */
    public static List<Assignment> overrides(Fields fields) {
        // Each of these lines starts with the name by which its file is sorted.
        Stream<String> later = fields.all("line").stream()
                .map(line -> line.split("/ ", 2))
                .filter(parts -> parts[0].compareTo(OURS) > 0)
                .map(parts -> parts[1]);
        List<Assignment> assignments = Stream.concat(later, fields.all("last").stream())
                .map(ASSIGNMENT::matcher)
                .filter(Matcher::matches)
                .map(form -> new Assignment(form.group(1), form.group(2), form.group(3)))
                .toList();
        return Kernel.SYSCTLS.stream()
                .flatMap(name -> assignments.stream()
                        .filter(assignment -> assignment.setting().equals(name))
                        .reduce((first, second) -> second)
                        .stream())
                .filter(last -> !last.value().equals("1"))
                .toList();
    }
}
