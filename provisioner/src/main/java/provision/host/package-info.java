/** What a host is, and how its init system is driven. */
@NullMarked
package provision.host;

import org.jspecify.annotations.NullMarked;
