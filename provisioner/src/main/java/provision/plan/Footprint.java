package provision.plan;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What an {@link Installable} takes up on a host, after the user's settings. */
public record Footprint(List<Listener> listeners, Map<Kind, List<String>> names) {
    public static final Footprint NONE = new Footprint(List.of(), Map.of());

    /** What a name is the name of. */
    public enum Kind {
        /** A kernel module that is loaded beforehand, and at boot. */
        MODULE,
        /** A module of packet-filter rules, which the kernel loads on first use. */
        NETFILTER,
        /** A kernel setting that it changes by itself, as a path below /proc/sys. {@code reset} puts it back. */
        SYSCTL,
        /** A network link that it may make. */
        LINK,
        /** A folder of its data, which {@code reset} removes. */
        FOLDER,
        /** A folder that it makes and others may use, which {@code reset} removes only if that is empty. */
        SHARED_FOLDER,
        /** A service of the host's own whose place it may take. */
        DISPLACED,
        /** A file without secrets, which a support bundle holds. */
        EVIDENCE
    }

    public List<String> get(Kind kind) {
        return names.getOrDefault(kind, List.of());
    }

    public Footprint with(Kind kind, String... more) {
        return with(kind, List.of(more));
    }

    public Footprint with(Kind kind, List<String> more) {
        Map<Kind, List<String>> all = new HashMap<>(names);
        all.put(
                kind,
                Stream.concat(get(kind).stream(), more.stream()).distinct().toList());
        return new Footprint(listeners, all);
    }

    public Footprint listening(List<Listener> more) {
        return new Footprint(Stream.concat(listeners.stream(), more.stream()).toList(), names);
    }

    public Footprint and(Footprint other) {
        Footprint both = listening(other.listeners);
        for (Kind kind : other.names.keySet()) {
            both = both.with(kind, other.get(kind));
        }
        return both;
    }
}
