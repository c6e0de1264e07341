/** Compiles binaries from Go source, on the controller or on a build host. */
@NullMarked
package provision.build;

import org.jspecify.annotations.NullMarked;
