/** What stages and checks are written in. */
@NullMarked
package provision.plan;

import org.jspecify.annotations.NullMarked;
