/** etcd: its description, its health, and changes to its members. */
@NullMarked
package provision.components.etcd;

import org.jspecify.annotations.NullMarked;
