package provision.checks;

import java.util.List;
import provision.diagnostic.Finding;
import provision.diagnostic.Severity;
import provision.host.Fields;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.plan.Check;
import provision.plan.Machine;
import provision.plan.Site;

/** A check of one host by one script that prints "key value" lines. An answer that cannot be had or read is unknown. */
abstract class HostReading implements Check {
    private final String id;
    private final String subject;

    /** @param subject completes "could not find out" */
    HostReading(String id, String subject) {
        this.id = id;
        this.subject = subject;
    }

    abstract boolean concerns(Machine host);

    abstract Script script(Site site, Machine host);

    abstract List<Finding> assess(Site site, Machine host, Fields fields);

    @Override
    public final List<Probe<?>> probes(Site site, Machine host) {
        return concerns(host) ? List.of(Probe.text(script(site, host))) : List.of();
    }

    @Override
    public final List<Finding> judge(Site site, Machine host, Observations seen) {
        if (!concerns(host)) {
            return List.of();
        }
        return seen.get(Probe.of(script(site, host), text -> assess(site, host, Fields.parse(text, ' '))))
                .fold(findings -> findings, why -> List.of(unknown(id, subject, why)));
    }

    static Finding unknown(String id, String subject, String reason) {
        return Finding.unknown(id, "could not find out " + subject)
                .seen(reason)
                .fix("fix what the message above names, or check this by hand; it does not stop a run");
    }

    /** An error, but only a warning where the cluster already runs: there it must not keep `up` from a repair. */
    static Severity unlessServing(Machine host) {
        return host.facts().served().isEmpty() ? Severity.ERROR : Severity.WARNING;
    }

    static String size(long bytes) {
        return bytes < (10L << 30) ? (bytes >> 20) + " MiB" : (bytes >> 30) + " GiB";
    }
}
