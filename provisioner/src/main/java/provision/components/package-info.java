/** What each daemon is given: its binaries, flags and configuration. */
@NullMarked
package provision.components;

import org.jspecify.annotations.NullMarked;
