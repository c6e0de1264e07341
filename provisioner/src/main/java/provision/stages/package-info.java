/** The built-in stages. */
@NullMarked
package provision.stages;

import org.jspecify.annotations.NullMarked;
