package provision.cluster;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import provision.diagnostic.Failure;
import provision.diagnostic.Origin;
import provision.inventory.Inventory;
import provision.inventory.UserPath;
import provision.ssh.SshTarget;

/** Works out how to reach a host from its {@code ansible_*} variables. */
final class SshReader {
    private static final Pattern USER = Pattern.compile("[^\\s:]+");

    private SshReader() {}

    static SshTarget read(Settings own, Defaults defaults, List<SshTarget> jumps) {
        Settings settings = own.of(defaults.under(own.host()));
        boolean local = settings.get("ansible_connection", SshReader::isLocal).orElse(false);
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
                settings.get("ansible_host", Setting::address).orElse(local ? "localhost" : host.name()),
                settings.get("ansible_port", Setting::port).orElse(null),
                settings.get("ansible_user", user -> user.matching(USER, "a user name"))
                        .orElse(defaults.user()),
                settings.get("ansible_password", Setting::secret).orElse(defaults.password()),
                settings.get("ansible_ssh_private_key_file", SshReader::keyFile).orElse(defaults.keyFile()),
                settings.get("ansible_become", Setting::bool).orElse(true),
                settings.get("ansible_become_password", Setting::secret).orElse(defaults.becomePassword()),
                List.copyOf(arguments),
                local ? List.of() : List.copyOf(jumps),
                settings.origins(),
                local,
                null);
    }

    private static boolean isLocal(Setting connection) {
        String plugin = connection.text().strip().replaceFirst("^ansible\\.builtin\\.", "");
        if (!List.of("ssh", "smart", "paramiko", "paramiko_ssh", "local").contains(plugin)) {
            throw new Failure(connection.unsupported("another kind of connection", "set it to ssh or local"));
        }
        return plugin.equals("local");
    }

    /** As in Ansible it starts at the current folder. Like any other path, it may also lie beside the file that names it. */
    private static Path keyFile(Setting setting) {
        Path beside = setting.localPath();
        Path here = UserPath.of(setting.text(), new Origin("", 0, ""))
                .toAbsolutePath()
                .normalize();
        return Files.exists(here) || !Files.exists(beside) ? here : beside;
    }
}
