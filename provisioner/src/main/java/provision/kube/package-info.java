/** What Kubernetes and etcd say, and how they are asked. */
@NullMarked
package provision.kube;

import org.jspecify.annotations.NullMarked;
