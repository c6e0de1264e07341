package provision.cluster;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import provision.inventory.Inventory;
import provision.ssh.SshTarget;

/** Works out how to reach a host from its {@code ansible_*} variables. */
final class SshReader {
    private static final Pattern USER = Pattern.compile("[^\\s:]+");

    private SshReader() {}

    static SshTarget read(Settings settings, Defaults defaults, List<SshTarget> jumps) {
        Inventory.Host host = settings.host();
        List<String> arguments = new ArrayList<>();
        // In the order of Ansible's command line, on which the first value wins.
        settings.get("ansible_ssh_args", ShellSplit::split).ifPresent(arguments::addAll);
        if (!settings.get("ansible_host_key_checking", Setting::bool).orElse(true)) {
            arguments.add("-oStrictHostKeyChecking=no");
        }
        settings.get("ansible_ssh_common_args", ShellSplit::split).ifPresent(arguments::addAll);
        settings.get("ansible_ssh_extra_args", ShellSplit::split).ifPresent(arguments::addAll);
        return new SshTarget(
                host.name(),
                settings.get("ansible_host", Setting::address).orElse(host.name()),
                settings.get("ansible_port", Setting::port).orElse(null),
                settings.get("ansible_user", user -> user.matching(USER, "a user name"))
                        .orElse(defaults.user()),
                settings.get("ansible_password", Setting::secret).orElse(defaults.password()),
                settings.get("ansible_ssh_private_key_file", Setting::localPath).orElse(defaults.keyFile()),
                settings.get("ansible_become", Setting::bool).orElse(true),
                settings.get("ansible_become_password", Setting::secret).orElse(defaults.becomePassword()),
                List.copyOf(arguments),
                List.copyOf(jumps),
                settings.origins());
    }
}
