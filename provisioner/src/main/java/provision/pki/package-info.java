/** Keys and certificates. */
@NullMarked
package provision.pki;

import org.jspecify.annotations.NullMarked;
