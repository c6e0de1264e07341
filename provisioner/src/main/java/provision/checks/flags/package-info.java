/** Has each daemon's flags judged before it runs with them. */
@NullMarked
package provision.checks.flags;

import org.jspecify.annotations.NullMarked;
