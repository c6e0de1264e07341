/** Text and JSON output. The only package that prints. */
@NullMarked
package provision.report;

import org.jspecify.annotations.NullMarked;
