/** Takes what we installed off the hosts. */
@NullMarked
package provision.reset;

import org.jspecify.annotations.NullMarked;
