/** Moves a running cluster to other versions. */
@NullMarked
package provision.upgrade;

import org.jspecify.annotations.NullMarked;
