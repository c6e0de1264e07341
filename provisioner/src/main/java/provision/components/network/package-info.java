/** The pod networks. */
@NullMarked
package provision.components.network;

import org.jspecify.annotations.NullMarked;
