/** Replaces the cluster's keys while it runs. */
@NullMarked
package provision.rotation;

import org.jspecify.annotations.NullMarked;
