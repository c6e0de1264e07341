package provision.components.node;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import provision.components.ServiceHealth;
import provision.diagnostic.Finding;
import provision.diagnostic.Observation;
import provision.host.Fields;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.plan.Expectation;
import provision.plan.Machine;
import provision.plan.Site;

/** What a worker's HAProxy says of itself and of the apiservers. */
public final class ProxyHealth {
    private final Site site;
    private final Machine host;

    public ProxyHealth(Site site, Machine host) {
        this.site = site;
        this.host = host;
    }

    /** One line of the status page. A server counts as up until its first check, hence the code of the last one. */
    private record Server(String name, String status, String check, String code) {
        boolean ready() {
            return status.startsWith("UP") && check.endsWith("L7OK");
        }

        String state() {
            String cause =
                    switch (check.replace("* ", "")) {
                        case "L7OK" -> "ready again only now";
                        case "L4CON" -> "the connection is refused, or there is no route";
                        case "L4TOUT" -> "no answer to the connection: the host is down, or a firewall drops it";
                        case "L6TOUT", "L7TOUT" -> "it accepts the connection and then says nothing";
                        case "L6RSP", "L7RSP" -> "what answers is no apiserver";
                        case "L7STS" -> "/readyz answers with status " + code;
                        default -> "not checked yet";
                    };
            return name + ": " + cause + " (" + check + ")";
        }
    }

    /** What haproxy-state.sh prints. */
    private record State(Fields fields) {
        boolean is(String edition) {
            return fields.all("proxy").contains(edition);
        }

        List<Server> servers() {
            return fields.all("server").stream()
                    .map(line -> line.split(",", -1))
                    .map(words -> new Server(words[0], words[1], words[2], words[3]))
                    .toList();
        }

        boolean keepsDying() {
            return fields.all("proxy").isEmpty() && fields.all("start").size() > 1;
        }
    }

    private Probe<State> state(int patience) {

        return Probe.of(
                Script.of(
                        "haproxy-state",
                        Integer.toString(Haproxy.STATUS_PORT),
                        Integer.toString(patience),
                        Haproxy.manifestPath(site, host),
                        Kubelet.podLogs(host.node()) + "/kube-system_" + pod()),
                text -> new State(Fields.parse(text, ' ')));
    }

    private String pod() {
        return Haproxy.NAME + "-" + host.node().nodeName();
    }

    /** The wanted pod runs, whatever it finds of the apiservers. It gives up on one that has died twice. */
    public Expectation started() {
        Probe<State> probe = state(0);
        return expect("HAProxy to start", probe, state -> List.of())
                .givingUpWhen(seen -> seen.get(probe).is(State::keepsDying));
    }

    /** The wanted pod runs, and has found an apiserver ready. */
    public Expectation serves() {
        return expect("HAProxy to find an apiserver ready", state(0), state -> {
            if (state.servers().stream().anyMatch(Server::ready)) {
                return List.of();
            }
            return List.of(Finding.error("api-proxy", "the worker's HAProxy finds no apiserver ready")
                    .seen(describe(state.servers()))
                    .fix(remedy()));
        });
    }

    /** Only warns. It allows a few seconds for HAProxy to notice an apiserver that has just come back. */
    public Expectation reachesAll() {
        Probe<State> probe = state(4);
        return Expectation.on("HAProxy's view of the apiservers", probe, answer -> {
            List<Server> down = answer.ignoringUnknown().map(State::servers).orElse(List.of()).stream()
                    .filter(server -> server.status().startsWith("DOWN"))
                    .toList();
            return down.isEmpty()
                    ? List.of()
                    : List.of(Finding.warning("api-proxy-degraded", "the worker's HAProxy is passing over an apiserver")
                            .seen(describe(down))
                            .fix(remedy()));
        });
    }

    private Expectation expect(String what, Probe<State> probe, Function<State, List<Finding>> further) {
        return Expectation.of(what, List.of(probe), seen -> judge(seen, probe, further))
                .within(ServiceHealth.PATIENCE);
    }

    private List<Finding> judge(Observations seen, Probe<State> probe, Function<State, List<Finding>> further) {
        Observation<State> answer = seen.get(probe);
        if (!answer.isPresent()) {
            return List.of(Finding.error("api-proxy", "the state of the worker's HAProxy could not be read")
                    .seen(answer.reason()));
        }
        State state = answer.known("HAProxy").orElseThrow();
        if (state.is(Haproxy.edition(site, host))) {
            return further.apply(state);
        }
        String manifest = Haproxy.manifestPath(site, host);
        if (!state.fields().all("proxy").isEmpty()) {
            return List.of(Finding.error(
                            "api-proxy", "the worker's HAProxy runs with other settings than the wanted ones")
                    .seen("it has the servers "
                            + state.servers().stream().map(Server::name).collect(Collectors.joining(", ")))
                    .fix("`up` writes " + manifest + ", and the kubelet then replaces the pod; if it does not, read `"
                            + host.init().logCommand("kubelet") + "`"));
        }
        List<String> log = state.fields().all("log");
        String silence = "nothing answers on 127.0.0.1:" + Haproxy.STATUS_PORT;
        if (state.fields().all("start").isEmpty()) {
            return List.of(Finding.error("api-proxy", "the kubelet does not start the worker's HAProxy")
                    .seen(silence + ", and no container has been started from " + manifest)
                    .fix("look for " + pod() + " in `" + host.init().logCommand("kubelet")
                            + "`; `up` puts back the manifest and the image"));
        }
        return List.of(Finding.error("api-proxy", "the worker's HAProxy does not stay up")
                .seen(silence + (log.isEmpty() ? "; it logged nothing" : "; it logged:\n  " + String.join("\n  ", log)))
                .fix(
                        log.stream().anyMatch(line -> line.contains("cannot bind socket"))
                                ? "stop what holds port " + Haproxy.PORT + " or " + Haproxy.STATUS_PORT
                                        + "; `provision preflight` names it"
                                : "the image must hold sh and HAProxy 2.2 or later, as the official one does; look for "
                                        + pod() + " in `" + host.init().logCommand("kubelet") + "` too"));
    }

    private static String describe(List<Server> servers) {
        return servers.stream().map(Server::state).collect(Collectors.joining("\n"));
    }

    private String remedy() {
        return "bring the apiserver back; if it is well, let this worker through to its TCP port "
                + site.network().apiPort();
    }
}
