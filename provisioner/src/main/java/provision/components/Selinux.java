package provision.components;

import java.util.Locale;
import java.util.Objects;
import provision.cluster.Node;
import provision.components.node.Containerd;
import provision.host.Fields;
import provision.host.Probe;
import provision.host.Script;
import provision.plan.Machine;

/**
 * SELinux's mode on a host where it is enabled, in lower case.
 *
 * @param boot the mode in its configuration file; "" if that names none
 */
public record Selinux(String now, String boot) {
    public static final String CONFIG = "/etc/selinux/config";
    public static final String ENFORCING = "enforcing";

    /**
     * Whether containerd is to label pods. A node that has run them unconfined goes on so until it is told otherwise,
     * since their host paths would be closed to them at their next start.
     */
    public static boolean confines(Machine host) {
        Node.Mending mending = host.node().mending();
        return Objects.requireNonNullElse(
                mending.confinePods(),
                ENFORCING.equals(mending.selinuxState())
                        && (host.facts().confining() || !host.facts().served().contains(Containerd.NAME)));
    }

    public static Probe<Selinux> probe() {
        return Probe.of(Script.of("selinux"), text -> {
            Fields fields = Fields.parse(text.toLowerCase(Locale.ROOT), ' ');
            return new Selinux(fields.one("now"), fields.one("boot"));
        });
    }
}
