package provision.checks;

import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import provision.cluster.Component;
import provision.components.Flags;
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
    private static final Pattern QUANTITY = Pattern.compile("(\\d+(?:\\.\\d+)?)(%|[kKMGT]i?)?");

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

    /** The same in bytes or inodes. The kubelet reads 100% as off. */
    long reserve(String signal, long total) {
        Matcher form = QUANTITY.matcher(eviction(signal));
        if (!form.matches() || form.group().equals("100%")) {
            return 0;
        }
        double number = Double.parseDouble(form.group(1));
        String unit = form.group(2);
        if (unit == null) {
            return (long) number;
        }
        return (long)
                (unit.equals("%")
                        ? number * total / 100
                        : number
                                * Math.pow(
                                        unit.endsWith("i") ? 1024 : 1000,
                                        1 + "KMGT".indexOf(Character.toUpperCase(unit.charAt(0)))));
    }
}
