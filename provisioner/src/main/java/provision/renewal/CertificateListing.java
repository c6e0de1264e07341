package provision.renewal;

import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import provision.diagnostic.Finding;
import provision.diagnostic.Observation;
import provision.diagnostic.Secret;
import provision.host.Observations;
import provision.host.Probe;
import provision.plan.Check;
import provision.plan.Inspection;
import provision.plan.Machine;
import provision.plan.Site;

/** Reads when each certificate ends, on the hosts and in the admin kubeconfig. */
public final class CertificateListing implements Inspection, Check {
    private final Path kubeconfigPath;
    private final Optional<Secret> kubeconfig;
    private volatile List<Expiry> found = List.of();

    public CertificateListing(Path kubeconfigPath, Optional<Secret> kubeconfig) {
        this.kubeconfigPath = kubeconfigPath;
        this.kubeconfig = kubeconfig;
    }

    /** What the run saw, in inventory order. */
    public List<Expiry> found() {
        return found;
    }

    @Override
    public String name() {
        return "certs";
    }

    @Override
    public List<Check> preflight(List<Check> usual) {
        return List.of(this);
    }

    /** With no host at all there is nothing to list, and the reasons are errors. */
    @Override
    public List<Finding> review(Site site, List<Finding> surveyed) {
        return site.targeted().isEmpty() ? surveyed : Inspection.super.review(site, surveyed);
    }

    @Override
    public List<Probe<?>> probes(Site site, Machine host) {
        return List.of(Expiry.probe(host.name(), site.clock().instant()));
    }

    @Override
    public List<Finding> judgeTogether(Site site, Map<String, Observations> seen) {
        Instant now = site.clock().instant();
        List<Expiry> all = new ArrayList<>();
        List<Finding> findings = new ArrayList<>();
        for (Machine host : site.targeted()) {
            Observation<List<Expiry>> answer = host.answers(seen).get(Expiry.probe(host.name(), now));
            List<Expiry> its = answer.ignoringUnknown().orElse(List.of());
            if (answer.isUnknown()) {
                findings.add(Finding.unknown("certificate-expiry", "the host's certificates could not be read")
                        .on(host.name())
                        .seen(answer.reason())
                        .fix("fix what the message above names"));
            } else if (its.isEmpty()) {
                findings.add(Finding.info("certificates-none", "the host has no certificates")
                        .on(host.name())
                        .fix("`up` issues them"));
            }
            all.addAll(its);
            findings.addAll(judge(its));
        }
        kubeconfig
                .map(text -> Expiry.ofKubeconfig(kubeconfigPath.toString(), text, site.clusterId(), now))
                .ifPresent(local -> {
                    all.add(local);
                    findings.addAll(judge(List.of(local)));
                });
        found = List.copyOf(all);
        return findings;
    }

    /** One host's certificates make one finding, and its authorities another. */
    private static List<Finding> judge(List<Expiry> certificates) {
        return certificates.stream()
                .filter(each -> each.state() != Expiry.State.OK)
                .collect(Collectors.partitioningBy(Expiry::authority))
                .values()
                .stream()
                .filter(group -> !group.isEmpty())
                .map(CertificateListing::finding)
                .toList();
    }

    private static Finding finding(List<Expiry> group) {
        Expiry first = group.get(0);
        boolean over = group.stream().anyMatch(each -> each.state() != Expiry.State.EXPIRING);
        Finding finding = Finding.warning(
                        "certificate-expiry",
                        (first.authority() ? "authorities" : "certificates")
                                + (over ? " have expired or are unreadable" : " are about to expire"))
                .on(first.host())
                .seen(group.stream().map(Expiry::name).collect(Collectors.joining(", ")));
        return first.authority()
                ? finding.fix("sign each anew with its own key (openssl x509 -in CRT -signkey KEY -days 3650), put"
                        + " that on every control-plane host, and run `up`")
                : finding.fix("renew them").then("provision certs --renew");
    }
}
