/** Ansible's inventory format. */
@NullMarked
package provision.inventory;

import org.jspecify.annotations.NullMarked;
