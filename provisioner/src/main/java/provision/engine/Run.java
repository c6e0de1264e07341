package provision.engine;

import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import provision.plan.Change;
import provision.plan.Machine;
import provision.plan.Site;

/**
 * What the tasks of one run share.
 *
 * @param planned where nothing is changed, the files that would have been written so far, by host
 * @param sequence what it has restarted and drained, or would have
 */
record Run(
        Request request,
        Site site,
        Fleet fleet,
        ServiceWatcher watcher,
        Reporter reporter,
        KubeconfigStore store,
        Map<String, Set<String>> planned,
        RollbackLedger ledger,
        RolloutPlan sequence,
        Dispatch dispatch,
        Releases releases) {

    static Run begin(Request request, Site site, Fleet fleet, Reporter reporter, KubeconfigStore store) {
        return new Run(
                request,
                site,
                fleet,
                new ServiceWatcher(new HostInquiry(request, site, fleet)),
                reporter,
                store,
                new ConcurrentHashMap<>(),
                new RollbackLedger(),
                new RolloutPlan(),
                new Dispatch(System::nanoTime),
                new Releases());
    }

    boolean dry() {
        return request.mode() != Request.Mode.APPLY;
    }

    /** A stage of the whole cluster works through a control-plane host. */
    Machine hostOf(Task task) {
        return task.host() == null
                ? fleet.apiHost()
                : Objects.requireNonNull(site.machines().get(task.host()));
    }

    void plan(Machine host, String path) {
        planned.computeIfAbsent(host.name(), name -> ConcurrentHashMap.newKeySet())
                .add(path);
    }

    /** The same change, telling how far its upload is. */
    Change gauged(Task task, Machine host, Change change) {
        return Gauge.on(change, task.stage(), host.name(), site.clock(), reporter::emit);
    }

    Waiter waiter() {
        return new Waiter(fleet, watcher, reporter, site.clock(), fleet.watches());
    }
}
