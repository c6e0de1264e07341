package provision.checks;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import provision.cluster.Component;
import provision.cluster.Role;
import provision.diagnostic.Finding;
import provision.diagnostic.Secret;
import provision.host.FileState;
import provision.host.Observations;
import provision.host.Probe;
import provision.plan.Check;
import provision.plan.Machine;
import provision.plan.Site;

/** With the user's own encryption configuration, every apiserver can open what any other has written. */
public final class EncryptionKeys implements Check {
    public static final String ID = "encryption-keys-differ";

    /** A key of 16 bytes or more in base64, or a line of PEM. */
    private static final Pattern KEY = Pattern.compile("[A-Za-z0-9+/]{22,}={0,2}(?![\\w./-])");

    /** The keys in a file, whatever its layout. */
    public static Set<String> in(Secret file) {
        return KEY.matcher(file.reveal().replaceAll("#.*", ""))
                .results()
                .map(MatchResult::group)
                .filter(word -> !word.equals("EncryptionConfiguration"))
                .collect(Collectors.toSet());
    }

    @Override
    public boolean inStatus() {
        return true;
    }

    @Override
    public List<Round> rounds() {
        return List.of((site, seen) -> {
            Map<String, List<Probe<?>>> probes = new HashMap<>();
            site.with(Role.CONTROL_PLANE)
                    .forEach(host ->
                            own(host).ifPresent(path -> probes.put(host.name(), List.of(FileState.withContent(path)))));
            return probes;
        });
    }

    /** A host that lacks the file is not judged: a playbook's step may bring it. */
    @Override
    public List<Finding> judgeTogether(Site site, Map<String, Observations> seen) {
        Map<Set<String>, List<String>> holders = new LinkedHashMap<>();
        for (Machine host : site.with(Role.CONTROL_PLANE)) {
            own(host)
                    .ifPresent(path -> host.answers(seen)
                            .get(FileState.withContent(path))
                            .ignoringUnknown()
                            .ifPresent(file -> holders.computeIfAbsent(in(file.content()), keys -> new ArrayList<>())
                                    .add(host.name() + ":" + path)));
        }
        return holders.size() < 2
                ? List.of()
                : List.of(Finding.error(
                                ID,
                                "the control-plane hosts have different keys for Secrets, so one may not open what another writes")
                        .seen(holders.entrySet().stream()
                                .map(same -> same.getKey().size() + " key(s) in " + String.join(", ", same.getValue()))
                                .collect(Collectors.joining("\n")))
                        .fix(
                                "add the missing keys to each copy, drop none, and restart the apiservers; if a playbook's step does that, pass --skip-check "
                                        + ID));
    }

    private static Optional<String> own(Machine host) {
        return host.node().extraFlags(Component.APISERVER).stream()
                .filter(flag -> flag.name().equals("encryption-provider-config"))
                .map(flag -> Objects.toString(flag.value(), ""))
                .reduce((first, last) -> last)
                .filter(path -> path.startsWith("/"));
    }
}
