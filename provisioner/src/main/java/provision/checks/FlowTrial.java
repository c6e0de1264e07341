package provision.checks;

import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.addons.AddOn;
import provision.cluster.Component;
import provision.diagnostic.Observation;
import provision.host.Fields;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.plan.Listener;
import provision.plan.Machine;
import provision.plan.Site;

/** The rounds that test flows (listen, knock, close, explain), and what their answers so far say of each flow. */
final class FlowTrial {
    private static final int KNOCKS_AT_ONCE = 64;

    /** What became of a flow. A settled one needs no test here, or is another check's matter. */
    enum State {
        OPEN,
        BLOCKED,
        UNTESTED,
        SETTLED
    }

    record Verdict(Flow flow, State state, String detail) {}

    /** One line of an answer, after its key: a word, and the rest. */
    private record Line(String word, String rest) {
        static Line of(Observation<Fields> answer, String key) {
            String[] parts = answer.ignoringUnknown()
                    .map(fields -> fields.one(key))
                    .orElse("")
                    .split(" ", 2);
            return new Line(parts[0], parts.length > 1 ? parts[1] : answer.reason());
        }
    }

    private final Site site;
    private final Map<String, Observations> seen;
    private final List<Flow> flows;
    private final Map<String, List<Flow>> inbound;
    private final Map<String, List<Flow>> outbound;
    private final Map<String, Observation<Fields>> answers = new HashMap<>();

    FlowTrial(Site site, Map<String, Observations> seen) {
        this.site = site;
        this.seen = seen;
        flows = Flow.of(site);
        inbound = flows.stream()
                .collect(Collectors.groupingBy(flow -> flow.target().name()));
        outbound = flows.stream()
                .collect(Collectors.groupingBy(flow -> flow.source().name()));
    }

    Map<String, List<Probe<?>>> listen() {
        return round(host -> into(host).isEmpty() ? List.of() : List.of(listen(host)));
    }

    Map<String, List<Probe<?>>> knock() {
        return round(host -> testable(host).isEmpty() ? List.of() : List.of(knock(host)));
    }

    /** A host that started no listener and was reached by all is spared this round. */
    Map<String, List<Probe<?>>> close() {
        return round(host -> {
            boolean started = !into(host).isEmpty()
                    && site.targets().contains(host.name())
                    && !folder(host).isEmpty();
            boolean doubted = into(host).stream()
                    .anyMatch(flow -> testable(flow) && !knocked(flow).word().equals("0"));
            return started || doubted ? List.of(sockets(host), close(host)) : List.of();
        });
    }

    Map<String, List<Probe<?>>> explain() {
        Set<String> blocked = verdicts().stream()
                .filter(verdict -> verdict.state() == State.BLOCKED)
                .map(verdict -> verdict.flow().target().name())
                .collect(Collectors.toSet());
        return round(host -> blocked.contains(host.name()) ? List.of(suspects(host)) : List.of());
    }

    List<Verdict> verdicts() {
        return flows.stream()
                .map(flow -> testable(flow) ? tested(flow) : untested(flow))
                .toList();
    }

    /** The name of the target's active firewall service, or "". */
    String firewall(Flow flow) {
        return suspect(flow, "firewall");
    }

    /** A rule of the target that names the port and refuses packets, or "". */
    String rule(Flow flow) {
        return suspect(flow, "rule-" + Flow.number(flow.port()));
    }

    static Probe<Fields> sweep() {
        return probe("paths-close", Stream.of("all"));
    }

    private String suspect(Flow flow, String key) {
        return answer("suspects", flow.target(), this::suspects)
                .ignoringUnknown()
                .map(fields -> fields.one(key))
                .orElse("");
    }

    private Verdict untested(Flow flow) {
        Line socket = socket(flow);
        if (!socket.word().equals("held")) {
            return new Verdict(flow, State.UNTESTED, socket.rest());
        }
        // Another program's port is reported as in use. Between running nodes, `verify` has proved the overlay.
        return flow.target().record().isEmpty()
                        || flow.source()
                                .facts()
                                .served()
                                .contains(
                                        AddOn.find(flow.port().service()).isPresent()
                                                ? Component.KUBELET.binary()
                                                : flow.port().service())
                ? new Verdict(flow, State.SETTLED, "")
                : new Verdict(flow, State.UNTESTED, "the running overlay has the port, and answers no test packet");
    }

    private Verdict tested(Flow flow) {
        Line knock = knocked(flow);
        boolean sent = knock.word().equals("0");
        if (flow.datagram() ? heard(flow).contains(flow.source().node().nodeName()) : sent) {
            return new Verdict(flow, State.OPEN, "");
        }
        Optional<String> fate = sent ? Optional.of("dropped (no datagram arrived)") : fate(knock);
        if (fate.isEmpty()) {
            return new Verdict(flow, State.UNTESTED, "the packets could not be sent: " + knock.rest());
        }
        // A listener that expired, or a service that crashes, looks from outside just like a firewall.
        String[] before = socket(flow).rest().split(" ", -1);
        if (!Line.of(answer("sockets", flow.target(), this::sockets), Flow.number(flow.port()))
                .word()
                .equals(before[0])) {
            return new Verdict(flow, State.UNTESTED, "what listened there did not last through the test");
        }
        if (flow.datagram() && answer("close", flow.target(), this::close).isUnknown()) {
            return new Verdict(flow, State.UNTESTED, "the target did not say what it received");
        }
        boolean netcat = Set.of("nc", "ncat").contains(before[before.length - 1]);
        return flow.datagram() && netcat && !heard(flow).isEmpty()
                ? new Verdict(flow, State.UNTESTED, "nc may hear only its first sender")
                : new Verdict(flow, State.BLOCKED, fate.get());
    }

    private static Optional<String> fate(Line knock) {
        return Optional.ofNullable(
                switch (knock.word().equals("124") ? "Connection timed out" : knock.rest()) {
                    case "Connection timed out" -> "dropped (no answer in 4 s)";
                    case "Connection refused" ->
                        "rejected (Connection refused, though the port was open on the target)";
                    case "No route to host" ->
                        "rejected (No route to host: a firewall said so, or nothing answers at that address)";
                    case "Network is unreachable", "Invalid argument" ->
                        "rejected (" + knock.rest() + ": the source has no usable route)";
                    case "Operation not permitted", "Permission denied" ->
                        "rejected by the source's own rules (" + knock.rest() + ")";
                    default -> null;
                });
    }

    private boolean testable(Flow flow) {
        String state = socket(flow).word();
        return state.equals("listening")
                || (state.equals("held")
                        && !flow.datagram()
                        && flow.target().record().isPresent());
    }

    private List<Flow> testable(Machine source) {
        return outbound.getOrDefault(source.name(), List.of()).stream()
                .filter(this::testable)
                .toList();
    }

    private List<Flow> into(Machine host) {
        return inbound.getOrDefault(host.name(), List.of());
    }

    private Line socket(Flow flow) {
        return Line.of(answer("listen", flow.target(), this::listen), Flow.number(flow.port()));
    }

    private Line knocked(Flow flow) {
        return Line.of(answer("knock", flow.source(), this::knock), flow.destination());
    }

    private List<String> heard(Flow flow) {
        return answer("close", flow.target(), this::close)
                .ignoringUnknown()
                .map(fields -> fields.all("heard"))
                .orElse(List.of());
    }

    /** Where a host keeps its listeners. If its answer was lost, it may have some anywhere. */
    private String folder(Machine host) {
        return answer("listen", host, this::listen)
                .ignoringUnknown()
                .map(fields -> fields.one("folder"))
                .orElse("all");
    }

    private Probe<Fields> listen(Machine host) {
        // Long enough for hosts that take turns and each wait out a dropped packet.
        int life =
                site.targets().contains(host.name()) ? 30 + 5 * site.machines().size() : 0;
        return probe(
                "paths-listen",
                Stream.concat(
                        Stream.of(Integer.toString(life)),
                        ports(host)
                                .flatMap(port -> Stream.of(
                                        port.protocol(), Flow.bound(port, host), Flow.number(port), port.service()))));
    }

    private Probe<Fields> knock(Machine host) {
        List<Flow> out = testable(host);
        Stream<String> paths = out.stream()
                .flatMap(flow -> Stream.of(flow.port().protocol(), flow.target().accessIp(), Flow.number(flow.port())));
        return probe("paths-knock", Stream.concat(Stream.of(host.node().nodeName()), paths))
                .within(Duration.ofSeconds(30 + 5L * (out.size() / KNOCKS_AT_ONCE)));
    }

    private Probe<Fields> close(Machine host) {
        Stream<String> senders = into(host).stream()
                .filter(flow -> flow.datagram() && testable(flow))
                .map(flow -> flow.source().node().nodeName());
        return probe("paths-close", Stream.concat(Stream.of(folder(host)), senders));
    }

    private Probe<Fields> sockets(Machine host) {
        return probe("paths-sockets", endpoints(host));
    }

    private Probe<Fields> suspects(Machine host) {
        return probe("paths-suspects", endpoints(host));
    }

    private Stream<String> endpoints(Machine host) {
        return ports(host).flatMap(port -> Stream.of(port.protocol(), Flow.bound(port, host), Flow.number(port)));
    }

    private Stream<Listener> ports(Machine host) {
        return into(host).stream().map(Flow::port).distinct();
    }

    private static Probe<Fields> probe(String script, Stream<String> arguments) {
        return Probe.fields(Script.of(script, arguments.toList()));
    }

    /** Remembered, because every flow of a host asks. Not computeIfAbsent: building one probe reads earlier answers. */
    private Observation<Fields> answer(String kind, Machine host, Function<Machine, Probe<Fields>> probe) {
        String key = kind + " " + host.name();
        Observation<Fields> answer = answers.get(key);
        if (answer == null) {
            answer = host.answers(seen).get(probe.apply(host));
            answers.put(key, answer);
        }
        return answer;
    }

    private Map<String, List<Probe<?>>> round(Function<Machine, List<Probe<?>>> probes) {
        Map<String, List<Probe<?>>> round = new LinkedHashMap<>();
        site.machines().forEach((name, host) -> round.put(name, probes.apply(host)));
        round.values().removeIf(List::isEmpty);
        return round;
    }
}
