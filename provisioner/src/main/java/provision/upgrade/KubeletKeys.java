package provision.upgrade;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import provision.artifacts.Answer;
import provision.artifacts.Binary;
import provision.cluster.Component;
import provision.components.node.Kubelet;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Observation;
import provision.host.Observer;
import provision.host.Probe;
import provision.host.Script;
import provision.kube.Documents;
import provision.plan.Machine;
import provision.plan.Site;
import provision.ssh.Output;

/** Has the new kubelet read {@code kubelet_config}. Left to itself, it would ignore a key that it no longer knows. */
final class KubeletKeys {
    private static final String ID = "upgrade-kubelet-config";
    private static final String KUBELET = Component.KUBELET.binary();

    /**
     * The kubelet refuses this format just after it has read the file and set its feature gates, before it starts
     * anything. The port would stop it one step later.
     */
    private static final List<String> STOP = List.of("--logging-format=provision-stop", "--healthz-port=-1");

    private static final Pattern UNKNOWN = Pattern.compile("unknown field \\\\?\"([^\"\\\\]+)");

    private KubeletKeys() {}

    /** Hosts with the same settings need only one question. */
    static List<Finding> onController(Site site, List<Machine> hosts) {
        Map<List<Object>, List<Finding>> verdicts = new HashMap<>();
        return hosts.stream()
                .filter(host -> !host.node().kubeletConfig().isEmpty())
                .flatMap(host -> verdicts
                        .computeIfAbsent(
                                List.of(host.facts().arch(), host.node().kubeletConfig()),
                                key -> site.binary(KUBELET, host)
                                        .flatMap(binary -> ask(binary, configuration(site, host)))
                                        .map(answer -> judge(site, host, answer.text()))
                                        .orElse(List.of()))
                        .stream()
                        .map(finding -> finding.on(host.name())))
                .toList();
    }

    /** For a kubelet that does not run on the controller, and waits in a folder within {@code bin_dir}. */
    static List<Finding> staged(String folder, Site site, Machine host, Observer observer) {
        if (host.node().kubeletConfig().isEmpty()
                || site.requireBinary(KUBELET, host).run(List.of("--version")).isPresent()) {
            return List.of();
        }
        List<String> arguments = new ArrayList<>(List.of(folder + "/" + KUBELET, configuration(site, host)));
        arguments.addAll(STOP);
        Probe<Output> probe = Probe.raw(Script.of("kubelet-config", arguments));
        Observation<Output> answer = observer.observe(List.of(probe)).get(probe);
        return judge(site, host, answer.fold(output -> output.stdout() + output.stderr(), why -> why));
    }

    private static String configuration(Site site, Machine host) {
        return Documents.yaml(Kubelet.configuration(site, host));
    }

    private static Optional<Answer> ask(Binary kubelet, String configuration) {
        try {
            Path file = Files.createTempFile("provision-", ".yaml");
            try {
                Files.writeString(file, configuration);
                return kubelet.run(Stream.concat(Stream.of("--config=" + file), STOP.stream())
                        .toList());
            } finally {
                Files.delete(file);
            }
        } catch (IOException e) {
            throw new Failure(Finding.error(ID, "kubelet_config could not be put to the new kubelet")
                    .seen(e.toString())
                    .fix("make room in this machine's folder for temporary files"));
        }
    }

    static List<Finding> judge(Site site, Machine host, String answer) {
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
        // An unknown feature gate makes it panic, so its last words may be followed by a stack.
        if (!answer.contains("provision-stop")) {
            findings.add(Finding.error(ID, kubelet + " refuses kubelet_config")
                    .seen(answer.replaceFirst("(?s)\ngoroutine .*", "")
                            .strip()
                            .lines()
                            .reduce("", (earlier, last) -> last)
                            .replaceFirst(".*error: ", "")
                            .replaceFirst(".*\"command failed\" err=", ""))
                    .fix("correct or remove that setting"));
        }
        return findings.stream()
                .map(finding -> finding.from(host.node().origin("kubelet_config")))
                .toList();
    }
}
