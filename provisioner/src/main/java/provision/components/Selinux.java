package provision.components;

import java.util.Locale;
import provision.host.Fields;
import provision.host.Probe;
import provision.host.Script;

/**
 * SELinux's mode on a host where it is enabled, in lower case.
 *
 * @param boot the mode in its configuration file; "" if that names none
 */
public record Selinux(String now, String boot) {
    public static final String CONFIG = "/etc/selinux/config";
    public static final String ENFORCING = "enforcing";

    public static Probe<Selinux> probe() {
        return Probe.of(Script.of("selinux"), text -> {
            Fields fields = Fields.parse(text.toLowerCase(Locale.ROOT), ' ');
            return new Selinux(fields.one("now"), fields.one("boot"));
        });
    }
}
