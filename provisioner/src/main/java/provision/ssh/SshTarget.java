package provision.ssh;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import provision.diagnostic.Origin;
import provision.diagnostic.Secret;

/**
 * How to reach one host and become root on it. What is null falls back to OpenSSH's default.
 *
 * @param name the inventory name, which findings carry
 * @param become false only where the inventory turns sudo off
 * @param sshArguments the words of {@code ansible_ssh_common_args} and {@code ansible_ssh_extra_args}
 * @param jumps the inventory's bastions, outermost first
 * @param origins where each setting was written, by its current Ansible name; "" is the host's own line
 * @param local whether it is this machine, which needs no SSH
 * @param route where all that leads, once ssh_config has been read
 */
public record SshTarget(
        String name,
        String address,
        @Nullable Integer port,
        @Nullable String user,
        @Nullable Secret password,
        @Nullable Path keyFile,
        boolean become,
        @Nullable Secret becomePassword,
        List<String> sshArguments,
        List<SshTarget> jumps,
        Map<String, Origin> origins,
        boolean local,
        @Nullable Route route) {
    public SshTarget(
            String name,
            String address,
            @Nullable Integer port,
            @Nullable String user,
            @Nullable Secret password,
            @Nullable Path keyFile,
            boolean become,
            @Nullable Secret becomePassword,
            List<String> sshArguments,
            List<SshTarget> jumps,
            Map<String, Origin> origins) {
        this(
                name,
                address,
                port,
                user,
                password,
                keyFile,
                become,
                becomePassword,
                sshArguments,
                jumps,
                origins,
                false,
                null);
    }

    public SshTarget along(Route way) {
        return new SshTarget(
                name,
                address,
                port,
                user,
                password,
                keyFile,
                become,
                becomePassword,
                sshArguments,
                jumps,
                origins,
                local,
                way);
    }
}
