/** The binaries and images on the controller. */
@NullMarked
package provision.artifacts;

import org.jspecify.annotations.NullMarked;
