/** Turns a playbook into stages and checks. */
@NullMarked
package provision.playbook;

import org.jspecify.annotations.NullMarked;
