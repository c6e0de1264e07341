/** The apiserver, the controller manager and the scheduler. */
@NullMarked
package provision.components.controlplane;

import org.jspecify.annotations.NullMarked;
