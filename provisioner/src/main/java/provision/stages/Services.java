package provision.stages;

import java.util.List;
import provision.checks.ServiceDiagnosis;
import provision.checks.flags.ComponentFlags;
import provision.cluster.Component;
import provision.components.AuditLog;
import provision.components.Daemons;
import provision.host.ServiceSpec;
import provision.plan.Expectation;
import provision.plan.Machine;
import provision.plan.Service;
import provision.plan.Site;
import provision.plan.Step;
import provision.plan.Work;

/** Puts a daemon's command line, inputs and readiness together. */
final class Services {
    private Services() {}

    static Service of(Site site, Machine host, Component component, Expectation ready) {
        return of(site, host, component, Daemons.spec(site, host, component), ready);
    }

    static Service of(Site site, Machine host, Component component, ServiceSpec spec, Expectation ready) {
        return new Service(
                spec,
                Daemons.inputs(site, host, component),
                ready.explainedBy(ServiceDiagnosis.of(site, host, component.binary())),
                component == Component.APISERVER ? AuditLog.files(host) : List.of());
    }

    /** Asks the staged binaries about the flags that preflight could not ask them about. */
    static Work flagsChecked(Site site, Machine host, List<Component> components) {
        return Work.NONE.and(new Step.Inspect(observer -> ComponentFlags.onHost(site, host, components, observer)));
    }
}
