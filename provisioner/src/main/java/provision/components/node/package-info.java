/** What every node runs: containerd, the kubelet, kube-proxy, and a worker's HAProxy. */
@NullMarked
package provision.components.node;

import org.jspecify.annotations.NullMarked;
