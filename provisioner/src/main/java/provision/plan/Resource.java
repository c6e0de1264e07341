package provision.plan;

import java.util.List;
import provision.host.Observations;
import provision.host.Probe;

/** Something that a host or the API should have. Dry run, apply and drift all come from this one description. */
public interface Resource {
    /** What it is, such as a path. */
    String name();

    List<Probe<?>> probes();

    /** What would make it so; nothing if it already is. */
    List<Change> compare(Observations seen);
}
