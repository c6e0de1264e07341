/** {@code remove-node}: takes one host out of a running cluster. */
@NullMarked
package provision.membership;

import org.jspecify.annotations.NullMarked;
