/** The typed, validated cluster that an inventory means. */
@NullMarked
package provision.cluster;

import org.jspecify.annotations.NullMarked;
