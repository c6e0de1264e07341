/** Commands, flags and wiring. */
@NullMarked
package provision.cli;

import org.jspecify.annotations.NullMarked;
