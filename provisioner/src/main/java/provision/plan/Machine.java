package provision.plan;

import java.util.Objects;
import java.util.Optional;
import provision.cluster.Node;
import provision.cluster.Role;
import provision.host.HostFacts;
import provision.host.HostRecord;
import provision.host.InitSystem;
import provision.kube.Layout;

/**
 * A host that was reached: what the inventory says of it, and what it turned out to be.
 *
 * @param address the address that its services bind, with its link
 * @param record what it remembers of an earlier run, if there was one
 */
public record Machine(
        Node node, HostFacts facts, InitSystem init, HostFacts.Address address, Optional<HostRecord> record) {

    /** Machines are keys throughout a run, and hashing all that one holds is slow. */
    @Override
    public int hashCode() {
        return name().hashCode();
    }

    public String name() {
        return node.name();
    }

    public String ip() {
        return address.ip();
    }

    /** The address that its peers use. */
    public String accessIp() {
        return Objects.requireNonNullElse(node.accessIp(), ip());
    }

    public boolean is(Role role) {
        return node.is(role);
    }

    /** Where a binary, named as in {@code artifacts_dir}, is installed. */
    public String binary(String name) {
        return name.startsWith("cni/") ? Layout.CNI_BINARIES + name.substring(3) : node.binDir() + "/" + name;
    }
}
