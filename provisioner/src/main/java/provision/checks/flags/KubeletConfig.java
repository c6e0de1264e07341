package provision.checks.flags;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import provision.artifacts.Answer;
import provision.artifacts.Binary;
import provision.cluster.Component;
import provision.cluster.FileFlags;
import provision.cluster.Flag;
import provision.components.node.Kubelet;
import provision.components.node.KubeletKeys;
import provision.diagnostic.Finding;
import provision.diagnostic.Severity;
import provision.host.Observations;
import provision.host.Observer;
import provision.host.Probe;
import provision.host.Script;
import provision.kube.Documents;
import provision.plan.Check;
import provision.plan.Machine;
import provision.plan.Site;
import provision.ssh.Output;

/**
 * Has the kubelet's settings judged before it gets them: by the very binary, which left to itself would ignore a key that
 * it does not know, and by the rules for the flags that the keys stand for.
 *
 */
public final class KubeletConfig implements Check {
    private static final String ID = "kubelet-config";

    private static final String KUBELET = Component.KUBELET.binary();

    /** With this port the kubelet lists all that it has against its settings, and exits before it starts anything. */
    private static final List<String> STOP = List.of("--healthz-port=-1", "--logging-format=text");

    /** They would undo that, or name what is only on a host. */
    private static final Set<String> LEFT_OUT =
            Set.of("healthz-port", "logging-format", "config", "config-dir", "version", "help", "h");

    private static final Pattern UNKNOWN = Pattern.compile("unknown field \\\\?\"([^\"\\\\]+)");

    /** Hosts with the same settings need only one question. */
    @Override
    public List<Finding> judgeTogether(Site site, Map<String, Observations> seen) {
        Map<List<Object>, List<Finding>> verdicts = new HashMap<>();
        return site.targeted().stream()
                .filter(KubeletConfig::isSet)
                .flatMap(host -> verdicts
                        .computeIfAbsent(
                                List.of(host.facts().arch(), Kubelet.DAEMON.usersSettings(host.node())),
                                key -> review(site, host))
                        .stream()
                        .map(finding -> finding.on(host.name())))
                .toList();
    }

    private static boolean isSet(Machine host) {
        return host.node().runsPods()
                && !Kubelet.DAEMON.usersSettings(host.node()).isEmpty();
    }

    private static List<Finding> review(Site site, Machine host) {
        List<Flag> all = Stream.concat(
                        KubeletKeys.asFlags(Kubelet.configuration(site, host), null).values().stream(),
                        Kubelet.DAEMON.flags(site, host).stream())
                .toList();
        String version = site.binary(KUBELET, host).flatMap(Binary::version).orElse(null);
        List<Finding> findings = new ArrayList<>();
        KubeletKeys.asFlags(host.node())
                .forEach((key, flag) -> FlagRules.constraints().stream()
                        // A moved health port is followed, if the file has it.
                        .filter(rule -> rule.concerns(Component.KUBELET, flag)
                                && !Kubelet.DAEMON.sets(host.node(), flag.name())
                                && !flag.name().equals("healthz-port"))
                        .flatMap(rule -> rule.breach(flag, version, all).stream()
                                .map(breach -> Finding.of(
                                                ID,
                                                rule.text("warning").isPresent() ? Severity.WARNING : Severity.ERROR,
                                                key + " in kubelet_config " + breach)
                                        .seen(key + ": " + flag.value())
                                        .from(flag.origin())
                                        .fix(rule.fix(flag).replace("--" + flag.name(), key))))
                        .min(Comparator.comparing(finding -> !finding.blocks()))
                        .ifPresent(findings::add));
        // A flag that breaks a rule is the flag check's to report, and either would only be said twice.
        boolean ruledOut = findings.stream().anyMatch(Finding::blocks)
                || host.node().extraFlags(Component.KUBELET).stream()
                        .anyMatch(flag -> FlagRules.constraints().stream()
                                .anyMatch(rule -> rule.concerns(Component.KUBELET, flag)
                                        && rule.text("warning").isEmpty()
                                        && rule.breach(flag, version, all).isPresent()));
        site.binary(KUBELET, host)
                .flatMap(binary -> ask(binary, site, host, arguments(host))
                        // A flag that it cannot parse ends it before it has read the file.
                        .flatMap(answer -> answer.text().contains("parse kubelet flag")
                                ? ask(binary, site, host, STOP.stream())
                                : Optional.of(answer)))
                .ifPresent(answer -> findings.addAll(judge(site, host, answer.text(), ruledOut)));
        return findings;
    }

    /**
     * For a kubelet that does not run on the operator's machine.
     *
     * @param folder where it is within {@code bin_dir}, with its slash
     */
    public static List<Finding> onHost(String folder, Site site, Machine host, Observer observer) {
        if (!isSet(host)
                || site.requireBinary(KUBELET, host).run(List.of("--version")).isPresent()) {
            return List.of();
        }
        Probe<Output> probe = Probe.raw(Script.of(
                "kubelet-config",
                Stream.concat(Stream.of(folder + KUBELET, configuration(site, host)), arguments(host))
                        .toList()));
        return judge(
                site,
                host,
                observer.observe(List.of(probe))
                        .get(probe)
                        .fold(output -> output.stdout() + output.stderr(), why -> why),
                false);
    }

    private static String configuration(Site site, Machine host) {
        return Documents.yaml(Kubelet.configuration(site, host));
    }

    /** Ours come first, where no flag can take one for its value. */
    private static Stream<String> arguments(Machine host) {
        return Stream.concat(
                STOP.stream(),
                host.node().extraFlags(Component.KUBELET).stream()
                        .filter(flag -> FlagQuestions.wellFormed(flag)
                                && !LEFT_OUT.contains(FlagText.name(flag))
                                && !FileFlags.isInput(flag.name())
                                && !flag.name().startsWith("image-credential"))
                        .map(Flag::argument));
    }

    private static Optional<Answer> ask(Binary kubelet, Site site, Machine host, Stream<String> arguments) {
        return Trials.withFile(
                ID,
                kubelet,
                configuration(site, host),
                file -> Stream.concat(Stream.of("--config=" + file), arguments).toList());
    }

    private static List<Finding> judge(Site site, Machine host, String answer, boolean ruledOut) {
        String kubelet = "kubelet"
                + site.version(KUBELET, host).map(version -> " " + version).orElse("");
        List<Finding> findings = new ArrayList<>();
        List<String> unknown = UNKNOWN.matcher(answer)
                .results()
                .map(key -> key.group(1))
                .distinct()
                .toList();
        if (!unknown.isEmpty()) {
            findings.add(Finding.error(ID, kubelet + " does not know keys of kubelet_config, and would ignore them")
                    .seen(String.join(", ", unknown))
                    .fix("correct or remove them; the release notes name what replaces a key that was removed"));
        }
        List<String> objections = objections(answer, host);
        if (!objections.isEmpty() && !ruledOut) {
            findings.add(Finding.error(
                            ID,
                            kubelet + " refuses "
                                    + (host.node().kubeletConfig().isEmpty() ? "its flags" : "kubelet_config"))
                    .seen(FlagText.masked(
                            String.join("\n", objections), host.node().extraFlags(Component.KUBELET)))
                    .fix("correct or remove that setting"));
        }
        return findings.stream()
                .map(finding -> finding.from(KubeletKeys.origin(host.node(), finding.message() + finding.evidence())))
                .toList();
    }

    /** Without the one that we asked for, and without what {@link ComponentFlags} reports. */
    private static List<String> objections(String answer, Machine host) {
        // An unknown feature gate makes it panic, so its last words may be followed by a stack.
        String last =
                answer.replaceFirst("(?s)\ngoroutine .*", "").strip().lines().reduce("", (earlier, later) -> later);
        boolean flagsAtFault = last.matches(".*(parse kubelet flag|validate kubelet flags|unknown command).*")
                || (last.contains("feature gate")
                        && Kubelet.DAEMON.sets(host.node(), "feature-gates")
                        && !host.node().kubeletConfig().containsKey("featureGates"));
        String said = FlagComplaint.words(last)
                .replaceFirst(", path: &.*", "")
                .replaceFirst("^failed to validate kubelet configuration, error: \\[?(.*?)]?$", "$1")
                .replaceFirst("^failed to load .*error:? ", "");
        return flagsAtFault
                ? List.of()
                : Stream.of(said.split("(^|, )invalid configuration: |, (?=kubelet is configured)", -1))
                        .filter(objection -> !objection.isBlank() && !objection.startsWith("healthzPort"))
                        // That is about the machine on which it was asked.
                        .filter(objection -> !objection.matches("(?i).*cgroup ?v[12].*"))
                        .toList();
    }
}
