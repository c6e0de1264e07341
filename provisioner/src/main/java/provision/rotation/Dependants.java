package provision.rotation;

import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.addons.SetRecord;
import provision.cluster.Role;
import provision.diagnostic.Finding;
import provision.diagnostic.Severity;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.kube.Kubectl;
import provision.pki.Tokens;
import provision.plan.ActionContext;
import provision.plan.Change;
import provision.plan.Expectation;
import provision.plan.Machine;
import provision.plan.Rotation;
import provision.plan.Site;

/** What still needs the old CA or the old signing key. Ours are restarted, and the user's are waited for. */
final class Dependants {
    static final String RESTARTS = "rotation-restarts";
    private static final Duration ROLLING = Duration.ofMinutes(10);

    /** Only the header of a token leaves the host. */
    private static final Probe<String> TOKEN_SECRETS = Kubectl.run(
            "get",
            "secrets",
            "--all-namespaces",
            "--field-selector=type=kubernetes.io/service-account-token",
            "-o",
            "go-template={{range .items}}{{if .data}}{{if .data.token}}{{.metadata.namespace}} {{.metadata.name}} {{printf \"%.128s\" .data.token}}{{\"\\n\"}}{{end}}{{end}}{{end}}");

    private final Rotation rotation;

    Dependants(Rotation rotation) {
        this.rotation = rotation;
    }

    static List<Probe<?>> probes(Machine host) {
        return Stream.concat(ApiClient.probes(host).stream(), Stream.of(TOKEN_SECRETS))
                .toList();
    }

    /** @param answers those of each control-plane host, of which the first was asked {@link #probes} */
    static List<ApiClient> clients(Map<Machine, Observations> answers) {
        Set<String> audited = answers.entrySet().stream()
                .flatMap(each -> each.getValue()
                        .get(ApiClient.audited(each.getKey()))
                        .known("the audit log")
                        .orElse("")
                        .lines())
                .collect(Collectors.toSet());
        return ApiClient.among(answers.values().iterator().next(), audited);
    }

    private List<ApiClient> stale(List<ApiClient> clients) {
        return clients.stream()
                .filter(client -> rotation.stale().map(client::hasAny).orElse(true))
                .toList();
    }

    /** The commands that are the operator's to run. */
    private List<String> chores(List<ApiClient> clients, Observations seen) {
        Stream<String> secrets = rotation.kind() != Rotation.Kind.SERVICE_ACCOUNT
                ? Stream.empty()
                : seen.known(TOKEN_SECRETS, "the token Secrets")
                        .orElse("")
                        .lines()
                        .map(line -> line.split(" ", 3))
                        .filter(secret -> Tokens.names(
                                new String(Base64.getDecoder().decode(secret[2]), StandardCharsets.ISO_8859_1),
                                Tokens.keyId(rotation.from().signingKey())))
                        .map(secret -> "kubectl -n " + secret[0] + " patch secret " + secret[1]
                                + " -p '{\"data\":{\"token\":null}}'   # voids its token; hand out the new one");
        return Stream.concat(
                        clients.stream().filter(client -> !client.isOurs(seen)).map(ApiClient::restartCommand), secrets)
                .distinct()
                .sorted()
                .toList();
    }

    /** For preflight. */
    List<Finding> notice(Map<Machine, Observations> answers) {
        Observations seen = answers.values().iterator().next();
        List<ApiClient> stale = stale(clients(answers));
        List<Finding> findings = new ArrayList<>();
        List<String> chores = chores(stale, seen);
        if (!chores.isEmpty()) {
            findings.add(
                    Finding.warning(RESTARTS, "workloads of yours must restart before the old key can go")
                            .seen(String.join("\n", chores))
                            .fix(
                                    rotation.stale().isPresent()
                                            ? "run these, unless you just have"
                                            : "not yet: the rotation stops when it is time for these, and goes on when you run it again"));
        }
        String ours = stale.stream()
                .filter(client -> client.isOurs(seen))
                .map(ApiClient::title)
                .distinct()
                .sorted()
                .collect(Collectors.joining("\n"));
        if (!ours.isEmpty()) {
            findings.add(Finding.info(RESTARTS, "the rotation restarts these, by rolling updates")
                    .seen(ours)
                    .fix("none is needed"));
        }
        return findings;
    }

    static Map<Machine, Observations> ask(Site site, ActionContext context) {
        Map<Machine, Observations> answers = new LinkedHashMap<>();
        site.members().stream()
                .filter(host -> host.is(Role.CONTROL_PLANE))
                .forEach(host -> answers.put(
                        host,
                        context.observe(host, answers.isEmpty() ? probes(host) : List.of(ApiClient.audited(host)))));
        return answers;
    }

    /**
     * @param waiting whether the user's are a reason to fail, rather than to tell
     * @param patience how long the user's pods get to end, if they may have been told to
     */
    void restart(Site site, Machine host, ActionContext context, boolean waiting, Duration patience)
            throws InterruptedException {
        Map<Machine, Observations> answers = ask(site, context);
        Observations first = answers.values().iterator().next();
        List<ApiClient> stale = stale(clients(answers));
        Map<String, ApiClient> ours = new TreeMap<>();
        stale.stream().filter(client -> client.isOurs(first)).forEach(client -> ours.put(client.title(), client));
        for (ApiClient client : ours.values()) {
            String place = "--namespace=" + client.namespace();
            context.apply(
                    host,
                    Change.of(
                                    "restart " + client.title(),
                                    Script.of("kubectl-change", "rollout", "restart", place, client.workload()))
                            .viaApi());
            Probe<String> state = Kubectl.run("rollout", "status", "--watch=false", place, client.workload());
            context.await(
                    host,
                    Expectation.on(
                                    client.title() + " to roll",
                                    state,
                                    answer -> answer.is(text -> text.contains("successfully rolled out"))
                                            ? List.of()
                                            : List.of(
                                                    Finding.error(
                                                                    "workload-not-ready",
                                                                    client.title() + " does not finish its restart")
                                                            .seen(answer.fold(text -> text, why -> why))
                                                            .fix(
                                                                    "`provision status` says why its new pods do not run; both keys stay trusted meanwhile")))
                            .within(ROLLING));
        }
        List<Probe<?>> probes = Stream.concat(
                        ApiClient.runningProbes().stream(), Stream.of(SetRecord.ALL, TOKEN_SECRETS))
                .toList();
        context.await(
                host,
                Expectation.of("the pods that know only the old key to end", probes, seen -> {
                            Set<String> running = ApiClient.running(seen);
                            List<ApiClient> left = stale.stream()
                                    .filter(client -> client.hasAny(running))
                                    .toList();
                            List<String> chores = chores(left, seen);
                            return chores.isEmpty()
                                    ? List.of()
                                    : List.of(
                                            Finding.of(
                                                            "rotation-waiting",
                                                            waiting ? Severity.ERROR : Severity.WARNING,
                                                            "the old key stays trusted, since workloads of yours may still need it")
                                                    .seen(String.join("\n", chores))
                                                    .fix(
                                                            "run these, and then this command again; if they all load a new key by themselves, add --skip-check rotation-waiting"));
                        })
                        .within(patience));
    }
}
