/** Reboots, restarts and commands on the hosts of a cluster that runs. */
@NullMarked
package provision.maintenance;

import org.jspecify.annotations.NullMarked;
