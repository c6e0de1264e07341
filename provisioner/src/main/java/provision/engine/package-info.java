/** Runs a plan: preflight, scheduling, waits and the journal. */
@NullMarked
package provision.engine;

import org.jspecify.annotations.NullMarked;
