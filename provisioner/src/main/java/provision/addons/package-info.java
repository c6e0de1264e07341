/** Objects in the API: the cluster's own and the user's, kept by one applier. */
@NullMarked
package provision.addons;

import org.jspecify.annotations.NullMarked;
