package provision.components;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import provision.explain.ServiceDiagnosis;
import provision.host.ServiceSpec;
import provision.plan.Diagnosis;
import provision.plan.Expectation;
import provision.plan.Installable;
import provision.plan.Machine;
import provision.plan.Resource;
import provision.plan.Rollout;
import provision.plan.Service;
import provision.plan.Site;

/** A service of the cluster. Stages, upgrade, renewal, restore and diagnosis all work from this description. */
public interface Daemon extends Installable {
    ServiceSpec spec(Site site, Machine host);

    /** The files that it reads as it starts, and so is restarted for. Never an output. */
    List<String> inputs(Site site, Machine host);

    Expectation ready(Site site, Machine host);

    @Override
    default List<String> binaries() {
        return List.of(name());
    }

    /** Those of its inputs that are written together with its definition. */
    default List<Resource> files(Site site, Machine host) {
        return List.of();
    }

    default List<Issued> identities(Site site, Machine host) {
        return List.of();
    }

    /** The roles and bindings that its identities need beyond Kubernetes' own. */
    default List<Map<String, Object>> rights() {
        return List.of();
    }

    /** Whose death its own would only reflect, first causes first. The order at boot is in {@link #spec}. */
    default List<Diagnosis.Suspect> dependsOn(Site site, Machine host) {
        return List.of();
    }

    /** Empty unless it serves a certificate of ours. */
    default Optional<Serving> serving(Site site, Machine host) {
        return Optional.empty();
    }

    /** Empty if the cluster can spare it on any host at any time. */
    default Optional<Rollout> rollout(Site site, Machine host) {
        return Optional.empty();
    }

    default Diagnosis diagnosis(Site site, Machine host) {
        return new ServiceDiagnosis(new Diagnosis.Suspect(host, name()), dependsOn(site, host));
    }

    default Service service(Site site, Machine host) {
        return service(site, host, ready(site, host));
    }

    default Service service(Site site, Machine host, Expectation ready) {
        return new Service(
                spec(site, host), inputs(site, host), ready.explainedBy(diagnosis(site, host)), files(site, host));
    }

    default List<Diagnosis.Suspect> on(List<Machine> hosts) {
        return hosts.stream().map(host -> new Diagnosis.Suspect(host, name())).toList();
    }

    /**
     * Where a daemon serves which certificate.
     *
     * @param client the program that can shake hands with it
     * @param fromApiHost whether a control-plane host must ask, since this one may lack that program
     */
    record Serving(
            String certificate, String address, String port, String serverName, String client, boolean fromApiHost) {}
}
