package provision.engine;

import java.util.Map;
import java.util.Set;
import provision.plan.Site;

/**
 * What the tasks of one run share.
 *
 * @param planned in a dry run, the files that would have been written so far, by host
 */
record Run(
        Request request,
        Site site,
        Fleet fleet,
        Vigil vigil,
        Reporter reporter,
        KubeconfigStore store,
        Map<String, Set<String>> planned) {

    boolean dry() {
        return request.mode() != Request.Mode.APPLY;
    }

    Waiter waiter() {
        return new Waiter(fleet, vigil, reporter, site.clock());
    }
}
