/** Lists and renews certificates. */
@NullMarked
package provision.renewal;

import org.jspecify.annotations.NullMarked;
