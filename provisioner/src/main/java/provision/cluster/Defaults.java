package provision.cluster;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import provision.diagnostic.Secret;
import provision.inventory.Inventory;
import provision.inventory.Variable;

/**
 * What {@code -u}, {@code --private-key}, {@code -k} and {@code -K} give. As in Ansible, variables win over it.
 *
 * @param configured what ansible.cfg gives, which is weaker still
 */
public record Defaults(
        @Nullable String user,
        @Nullable Path keyFile,
        @Nullable Secret password,
        @Nullable Secret becomePassword,
        Map<String, Variable> configured) {
    public static final Defaults NONE = new Defaults(null, null, null, null);

    public Defaults(
            @Nullable String user, @Nullable Path keyFile, @Nullable Secret password, @Nullable Secret becomePassword) {
        this(user, keyFile, password, becomePassword, Map.of());
    }

    /** A host's variables, over those of ansible.cfg that no option outdoes. */
    Inventory.Host under(Inventory.Host host) {
        Map<String, Variable> variables = new HashMap<>(configured);
        variables
                .keySet()
                .removeIf(name -> (name.equals("ansible_user") && user != null)
                        || (name.equals("ansible_private_key_file") && keyFile != null));
        variables.putAll(host.variables());
        return new Inventory.Host(host.name(), host.origin(), host.groups(), variables, host.scope());
    }
}
