/** What a log shows, and what each finding means. */
@NullMarked
package provision.explain;

import org.jspecify.annotations.NullMarked;
