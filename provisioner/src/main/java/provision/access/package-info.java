/** Grants, lists and revokes people's kubeconfigs. */
@NullMarked
package provision.access;

import org.jspecify.annotations.NullMarked;
