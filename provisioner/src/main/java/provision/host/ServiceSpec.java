package provision.host;

import java.util.List;
import java.util.Map;

/**
 * A daemon, described once for every init system.
 *
 * @param after the services that start before it at boot; stopping one of them never stops this one
 * @param ownsContainers whether its children live in cgroups of their own and outlive it
 */
public record ServiceSpec(
        String name,
        String description,
        List<String> command,
        Map<String, String> environment,
        List<String> after,
        boolean ownsContainers) {}
