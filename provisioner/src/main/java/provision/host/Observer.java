package provision.host;

import java.util.List;

/** Looks at one host, and changes nothing. */
@FunctionalInterface
public interface Observer {
    Observations observe(List<? extends Probe<?>> probes);
}
