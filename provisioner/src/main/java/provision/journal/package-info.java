/** What the operator's machine keeps of a cluster and its runs. */
@NullMarked
package provision.journal;

import org.jspecify.annotations.NullMarked;
