package provision.engine;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import provision.cluster.Node;
import provision.cluster.Role;
import provision.diagnostic.Finding;
import provision.plan.Site;
import provision.plan.Up;

/** Gives the finding of a dead host the command that goes on without it, where the cluster can do without it. */
final class Absences implements Consumer<Event> {
    private static final Set<String> SILENCES =
            Set.of("ssh-timeout", "ssh-unreachable", "ssh-refused", "ssh-closed", "ssh-connection-lost");

    private final Request request;
    private final Consumer<Event> listener;
    private final Set<String> absent = new TreeSet<>();
    private boolean established;

    Absences(Request request, Consumer<Event> listener) {
        this.request = request;
        this.listener = listener;
    }

    /** Takes note of findings before they are reported, so that the first one's command leaves out all of their hosts. */
    synchronized void foresee(Site site, List<Finding> findings) {
        established = site.with(Role.CONTROL_PLANE).stream()
                .anyMatch(host -> host.facts().served().contains("kube-apiserver"));
        findings.forEach(this::note);
    }

    @Override
    public synchronized void accept(Event event) {
        if (event instanceof Event.Found found && note(found.finding()) && offered(found.finding())) {
            Finding finding = found.finding();
            List<String> left =
                    absent.stream().filter(request.hosts()::contains).toList();
            listener.accept(new Event.Found(
                    found.stage(),
                    finding.fix(finding.fix() + "\nor go on without " + String.join(", ", left)
                                    + " by the command below; a later `up` catches up")
                            .then(request.typed().without(left))));
        } else {
            listener.accept(event);
        }
    }

    private boolean note(Finding finding) {
        String host = finding.host();
        if (host == null || !SILENCES.contains(finding.id())) {
            return false;
        }
        absent.add(host);
        return true;
    }

    private boolean offered(Finding finding) {
        return finding.blocks()
                && request.procedure().equals(Up.PROCEDURE)
                && request.mode() != Request.Mode.STATUS
                && request.hosts().contains(finding.host())
                && !absent.containsAll(request.hosts())
                && canDoWithout();
    }

    /** A new cluster needs all of its control plane and etcd; one that runs needs an apiserver and a quorum. */
    private boolean canDoWithout() {
        List<Node> etcd = request.cluster().with(Role.ETCD);
        List<Node> controlPlane = request.cluster().with(Role.CONTROL_PLANE);
        return established
                ? 2 * away(etcd) < etcd.size() && away(controlPlane) < controlPlane.size()
                : away(etcd) == 0 && away(controlPlane) == 0;
    }

    private long away(List<Node> nodes) {
        return nodes.stream().map(Node::name).filter(absent::contains).count();
    }
}
