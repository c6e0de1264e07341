/** The checks, one file for each family. */
@NullMarked
package provision.checks;

import org.jspecify.annotations.NullMarked;
