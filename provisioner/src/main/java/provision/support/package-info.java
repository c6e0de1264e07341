/** Collects evidence that holds no secret. */
@NullMarked
package provision.support;

import org.jspecify.annotations.NullMarked;
