package provision.checks;

import java.util.List;
import provision.diagnostic.Finding;
import provision.host.HostRecord;
import provision.host.Observations;
import provision.host.Script;
import provision.plan.Change;
import provision.plan.Check;
import provision.plan.Machine;
import provision.plan.Resource;
import provision.plan.Site;

/** Hosts remember that a playbook set them up. Without it, its files and checks would be passed over in silence. */
public final class PlaybookInUse implements Check {
    @Override
    public boolean inStatus() {
        return true;
    }

    @Override
    public List<Finding> judge(Site site, Machine host, Observations seen) {
        String used = host.facts().playbook();
        return used.isEmpty() || !site.blueprint().playbook().isEmpty()
                ? List.of()
                : List.of(
                        Finding.error("playbook-forgotten", "the host was set up with a playbook, and none is given")
                                .seen("the last `up` had --playbook " + used)
                                .fix(
                                        "add --playbook with that file. To stop using it, run `up --skip-check playbook-forgotten` once: what its steps made stays"));
    }

    public static List<Resource> remembered(Site site, Machine host) {
        String used = site.blueprint().playbook();
        Change change = used.isEmpty()
                ? Change.of("forget the playbook", Script.of("write-record", "playbook"))
                : Change.of(
                        "note that the playbook " + used + " is in use", Script.of("write-record", "playbook", used));
        return used.equals(host.facts().playbook())
                ? List.of()
                : List.of(Resource.of("the playbook's name", HostRecord.probe(), any -> List.of(change))
                        .withoutDrift());
    }
}
