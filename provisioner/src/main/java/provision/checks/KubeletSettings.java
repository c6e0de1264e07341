package provision.checks;

import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import provision.cluster.Component;
import provision.components.Flags;
import provision.kube.Quantity;
import provision.plan.Machine;
import provision.plan.Site;

/** What a host's kubelet ends up with, as far as that decides what it asks of the host. A flag wins over the file. */
record KubeletSettings(Site site, Machine host) {
    private static final Map<String, String> DEFAULT_EVICTION = Map.of(
            "nodefs.available",
            "10%",
            "nodefs.inodesFree",
            "5%",
            "imagefs.available",
            "15%",
            "imagefs.inodesFree",
            "5%");

    Optional<String> flag(String name) {
        return Flags.last(host.node().extraFlags(Component.KUBELET), name)
                .map(flag -> Objects.requireNonNullElse(flag.value(), "true"));
    }

    boolean isOn(String flag, String key) {
        return Boolean.parseBoolean(flag(flag)
                .orElseGet(() -> String.valueOf(host.node().kubeletConfig().get(key))));
    }

    boolean hasGate(String name) {
        return flag("feature-gates").orElse("").contains(name + "=true")
                || (host.node().kubeletConfig().get("featureGates") instanceof Map<?, ?> gates
                        && Boolean.TRUE.equals(gates.get(name)));
    }

    /** A hard eviction threshold as it is written; "0" if there is none. Setting any of them clears the other defaults. */
    String eviction(String signal) {
        Optional<String> flag = flag("eviction-hard");
        if (flag.isPresent()) {
            return Stream.of(flag.get().split(",", -1))
                    .filter(entry -> entry.startsWith(signal + "<"))
                    .map(entry -> entry.substring(signal.length() + 1))
                    .findFirst()
                    .orElse("0");
        }
        String usual = DEFAULT_EVICTION.getOrDefault(signal, "0");
        if (!(host.node().kubeletConfig().get("evictionHard") instanceof Map<?, ?> own)) {
            return usual;
        }
        boolean merged = Boolean.TRUE.equals(host.node().kubeletConfig().get("mergeDefaultEvictionSettings"));
        return Objects.toString(own.get(signal), merged ? usual : "0");
    }

    /** The same in bytes or inodes. */
    long reserve(String signal, long total) {
        return Quantity.threshold(eviction(signal), (double) total).orElse(0.0).longValue();
    }
}
