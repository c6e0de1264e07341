package provision.checks;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import provision.cluster.Component;
import provision.cluster.Role;
import provision.components.Daemons;
import provision.diagnostic.Finding;
import provision.host.ServiceState;
import provision.plan.Diagnosis;
import provision.plan.Machine;
import provision.plan.Site;

/** Blames the first service in the chain that is down, and quotes its own log. */
public record ServiceDiagnosis(Suspect subject, List<Suspect> upstream) implements Diagnosis {
    private static final String ETCD = Component.ETCD.binary();
    private static final String APISERVER = Component.APISERVER.binary();

    public static ServiceDiagnosis of(Site site, Machine host, String service) {
        List<Suspect> upstream = new ArrayList<>();
        if (!Set.of(ETCD, Daemons.CONTAINERD, Daemons.POD_ROUTES).contains(service)) {
            site.with(Role.ETCD).forEach(member -> upstream.add(new Suspect(member, ETCD)));
            if (!service.equals(APISERVER)) {
                boolean balanced = site.cluster().loadBalancer() != null && !host.is(Role.CONTROL_PLANE);
                site.with(Role.CONTROL_PLANE).stream()
                        .filter(server -> balanced
                                || server.name().equals(site.apiHost(host).name()))
                        .forEach(server -> upstream.add(new Suspect(server, APISERVER)));
            }
        }
        if (service.equals(Component.KUBELET.binary())) {
            upstream.add(new Suspect(host, Daemons.CONTAINERD));
            site.with(Role.CONTROL_PLANE)
                    .forEach(server -> upstream.add(new Suspect(server, Component.CONTROLLER_MANAGER.binary())));
        }
        return new ServiceDiagnosis(new Suspect(host, service), upstream);
    }

    @Override
    public List<Finding> explain(List<Finding> symptoms, List<Evidence> evidence) {
        Evidence own = evidence.get(evidence.size() - 1);
        Optional<Evidence> cause = evidence.stream()
                .filter(each ->
                        each.died() && !each.equals(own) && lost(each.suspect().service(), evidence))
                .findFirst();
        if (cause.isPresent()) {
            Finding finding = dead(cause.get());
            return List.of(finding.seen(finding.evidence() + "\n" + subject.service() + " on "
                    + subject.host().name() + " only reflects this"));
        }
        if (own.died() || symptoms.isEmpty()) {
            return List.of(dead(own));
        }
        return symptoms.stream()
                .map(symptom -> symptom.seen(symptom.evidence() + "\n" + quote(own))
                        .fix(symptom.fix().isEmpty() ? advice(own) : symptom.fix()))
                .toList();
    }

    /** Whether too few instances are left: etcd needs a majority, the others one. */
    private static boolean lost(String service, List<Evidence> evidence) {
        List<Evidence> instances = evidence.stream()
                .filter(each -> each.suspect().service().equals(service))
                .toList();
        long alive = instances.stream().filter(each -> !each.died()).count();
        return service.equals(ETCD) ? alive <= instances.size() / 2 : alive == 0;
    }

    private static Finding dead(Evidence evidence) {
        String service = evidence.suspect().service();
        return Finding.error("service-unhealthy", service + " does not stay up")
                .on(evidence.suspect().host().name())
                .seen(service + " is "
                        + evidence.state().value().map(ServiceState::summary).orElse("not installed") + "\n"
                        + quote(evidence))
                .fix(advice(evidence));
    }

    private static String quote(Evidence evidence) {
        if (evidence.log().isUnknown()) {
            return "its log could not be read: " + evidence.log().reason();
        }
        List<String> lines = LogExcerpt.of(evidence.log().value().orElse(""));
        return lines.isEmpty()
                ? "it has logged nothing"
                : "from the log of " + evidence.suspect().service() + ":\n  " + String.join("\n  ", lines);
    }

    private static String advice(Evidence evidence) {
        return "mend what the log names; all of it is in `"
                + evidence.suspect().host().init().logCommand(evidence.suspect().service()) + "` on "
                + evidence.suspect().host().name();
    }
}
