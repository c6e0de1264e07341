package provision.explain;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import provision.cluster.Component;
import provision.diagnostic.Finding;
import provision.diagnostic.Observation;
import provision.host.ServiceState;
import provision.plan.Diagnosis;
import provision.plan.Machine;

/** Blames the first service in the chain that is down, and quotes its own log. */
public record ServiceDiagnosis(Suspect subject, List<Suspect> upstream) implements Diagnosis {
    private static final String ETCD = Component.ETCD.binary();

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
        Reading log = Reading.of(own.log(), subject.service());
        return symptoms.stream()
                .map(symptom -> symptom.seen(symptom.evidence() + "\n" + log.seen())
                        .fix(symptom.fix().isEmpty() ? advice(own, log) : symptom.fix()))
                .toList();
    }

    /** A leader that this run has changed may be losing its lease because of that. */
    @Override
    public Optional<Finding> excuse(long pid, String log, boolean changed) {
        return lastWords(pid, log, "\"?(?i:leader ?election lost)")
                .filter(line -> !changed)
                .map(line -> Finding.warning(
                                "leader-restarted", subject.service() + " lost its lease and exited; it runs again")
                        .seen(line)
                        .fix("nothing, if a control-plane or etcd host has just failed; if it recurs, read the logs of"
                                + " the apiserver and etcd for the same minute"))
                .or(() -> lastWords(pid, log, "\"command failed\".*another caller has already initialized the resource")
                        .map(line -> Finding.info(
                                        "start-race",
                                        subject.service()
                                                + " lost a race to set up the empty store and exited; it runs again")
                                .seen(line)))
                .map(finding -> finding.on(subject.host().name()));
    }

    /** The process id in klog's header keeps an earlier exit from excusing a crash. */
    private static Optional<String> lastWords(long pid, String log, String words) {
        return log.lines()
                .filter(Pattern.compile("[EF]\\d{4} \\S+ +" + pid + " \\S+] " + words)
                        .asPredicate())
                .findFirst();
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
        String state = evidence.state().isUnknown()
                ? "in an unknown state: " + evidence.state().reason()
                : evidence.state().ignoringUnknown().map(ServiceState::summary).orElse("not installed");
        String host = evidence.suspect().host().name();
        // Whatever a stopped service logged, it did not die of it.
        if (evidence.state().is(ServiceState::stopped)) {
            return Finding.error("service-unhealthy", service + " is stopped")
                    .on(host)
                    .seen(service + " is " + state + "\nit did not crash: it was stopped, or never started")
                    .fix("`up` starts it; to learn when it was stopped, read " + wholeLog(evidence));
        }
        Reading log = Reading.of(evidence.log(), service);
        return Finding.error("service-unhealthy", service + " does not stay up")
                .on(host)
                .seen(service + " is " + state + "\n" + log.seen())
                .fix(advice(evidence, log));
    }

    private static String advice(Evidence evidence, Reading log) {
        return log.fix().isEmpty()
                ? "no known cause is in these lines: fix what they name, or read on in " + wholeLog(evidence)
                : log.fix() + "\nThe whole log is in " + wholeLog(evidence);
    }

    private static String wholeLog(Evidence evidence) {
        Machine host = evidence.suspect().host();
        return "`" + host.init().logCommand(evidence.suspect().service()) + "` on " + host.name();
    }

    /** What a service's log shows; the fix is empty unless it shows a known cause. */
    record Reading(String seen, String fix) {
        static Reading of(Observation<String> log, String service) {
            if (log.isUnknown()) {
                return new Reading("its log could not be read: " + log.reason(), "");
            }
            String text = log.known("the log").orElse("");
            Signatures signatures = Signatures.load();
            String heading = "from the log of " + service + ":\n  ";
            List<String> excerpt = LogExcerpt.of(signatures, text);
            // The log may span several starts, and the last is the one that failed.
            Optional<LogScan.Match> best = LogScan.of(signatures, text).stream()
                    .min(Comparator.comparing(
                                    (LogScan.Match match) -> match.signature().rank())
                            .thenComparingLong(match -> -match.latest()));
            if (best.isEmpty()) {
                return new Reading(
                        excerpt.isEmpty() ? "it has logged nothing unusual" : heading + String.join("\n  ", excerpt),
                        "");
            }
            Signature signature = best.get().signature();
            Map<String, String> lines = new LinkedHashMap<>();
            best.get().lines().forEach(quote -> lines.put(LogExcerpt.shape(quote.text()), quote.text()));
            boolean cause = signature.rank() == Signature.Rank.CAUSE;
            excerpt.stream()
                    .filter(line -> !cause || LogExcerpt.isFatal(line))
                    .forEach(line -> lines.putIfAbsent(LogExcerpt.shape(line), line));
            return new Reading(
                    heading + String.join("\n  ", lines.values()) + "\n"
                            + signature.rank().name().toLowerCase(Locale.ROOT) + ": " + signature.summary() + " ["
                            + signature.id() + "]",
                    cause ? signature.fix() : "");
        }
    }
}
