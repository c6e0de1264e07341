/** Root shells on hosts. The only package that sees sshj. */
@NullMarked
package provision.ssh;

import org.jspecify.annotations.NullMarked;
