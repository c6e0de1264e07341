package provision.plan;

import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import provision.cluster.Node;
import provision.cluster.Role;
import provision.host.HostFacts;
import provision.host.HostRecord;
import provision.host.InitSystem;
import provision.host.Observations;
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

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Machine that
                && node.equals(that.node)
                && facts.equals(that.facts)
                && init.equals(that.init)
                && address.equals(that.address)
                && record.equals(that.record);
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

    /** Its own among every host's answers; none if it was lost. */
    public Observations answers(Map<String, Observations> all) {
        return all.getOrDefault(name(), Observations.NONE);
    }

    public boolean is(Role role) {
        return node.is(role);
    }

    /** Where a binary, named as in {@code artifacts_dir}, is installed. */
    public String binary(String name) {
        return name.startsWith("cni/") ? Layout.CNI_BINARIES + name.substring(3) : node.binDir() + "/" + name;
    }
}
