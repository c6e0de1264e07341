/** Files and streams on the operator's machine, where no one library call does the job. */
@NullMarked
package provision.io;

import org.jspecify.annotations.NullMarked;
