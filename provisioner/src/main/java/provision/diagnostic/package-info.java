/** The finding, and the values that findings are made of. */
@NullMarked
package provision.diagnostic;

import org.jspecify.annotations.NullMarked;
