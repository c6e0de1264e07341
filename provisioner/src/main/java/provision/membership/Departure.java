package provision.membership;

import java.util.List;
import java.util.Optional;
import provision.diagnostic.Finding;
import provision.kube.EtcdRoll;
import provision.kube.KubeNode;
import provision.plan.Machine;

/**
 * What preflight found of the host that is to leave.
 *
 * @param address where its apiserver would be listed
 * @param running whether its kubelet is there to stop pods
 * @param api whether the cluster has ever had an apiserver
 * @param etcdHost a host that can ask etcd
 * @param refusals what no waiver may get past
 */
record Departure(
        Optional<KubeNode> node,
        Optional<EtcdRoll.Member> member,
        Optional<String> address,
        boolean running,
        boolean api,
        Optional<Machine> etcdHost,
        List<Finding> refusals) {}
