/** Takes a cluster's data and keys into one file, and brings a cluster back from it. */
@NullMarked
package provision.backup;

import org.jspecify.annotations.NullMarked;
