package provision.support;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.cluster.Role;
import provision.components.Daemon;
import provision.components.Daemons;
import provision.host.HostRecord;
import provision.host.Probe;
import provision.host.Script;
import provision.host.ServiceState;
import provision.plan.Footprint;
import provision.plan.Machine;
import provision.plan.Site;
import provision.renewal.Expiry;

/** One file of a support bundle, and the probe that gives its text. What is not listed here is never read. */
record Piece(String path, Probe<String> probe) {
    /** In groups, each small enough for one round trip. */
    static List<List<Piece>> of(Site site, Machine host) {
        List<Piece> general = new ArrayList<>();
        general.add(new Piece("facts.txt", Probe.text(Script.of("facts"))));
        Stream.of("system", "network", "rules", "containers")
                .forEach(name -> general.add(evidence(name + ".txt", name)));
        general.add(evidence("logs/kernel.log", "kernel"));
        general.add(evidence("logs/pods.log", "pods"));
        Stream.concat(
                        Stream.of(HostRecord.PATH, HostRecord.FOLDER + "/manifest"),
                        site.footprint(host).get(Footprint.Kind.EVIDENCE).stream())
                .forEach(path -> general.add(evidence("files" + path, "file", path)));
        general.add(new Piece(
                "certificates.txt",
                Expiry.probe(host.name(), site.clock().instant()).map(Piece::expiries)));
        if (host.is(Role.ETCD)) {
            general.add(
                    new Piece("etcd/status.json", Probe.text(Script.of("etcdctl", "127.0.0.1", "endpoint", "status"))));
            general.add(
                    new Piece("etcd/members.json", Probe.text(Script.of("etcdctl", "127.0.0.1", "member", "list"))));
        }
        List<Piece> definitions = new ArrayList<>();
        List<Piece> logs = new ArrayList<>();
        for (String name : services(site, host)) {
            definitions.add(evidence(
                    "services/" + name + ".definition", "file", host.init().definitionPath(name)));
            definitions.add(evidence("services/" + name + ".overrides", "overrides", name));
            definitions.add(new Piece(
                    "services/" + name + ".state", host.init().state(name).map(Piece::state)));
            logs.add(evidence("logs/" + name + ".log", "log", name));
        }
        return List.of(general, definitions, logs);
    }

    /** Lists only: a pod's spec, a ConfigMap or an annotation may hold a secret that no pattern would know. */
    static List<Piece> ofCluster() {
        List<Piece> pieces = new ArrayList<>(List.of(
                api("readyz", "get", "--raw", "/readyz?verbose"),
                api("version", "version"),
                api("nodes", "get", "nodes", "-o", "wide"),
                api(
                        "node-conditions",
                        "get",
                        "nodes",
                        "-o",
                        "jsonpath={range .items[*]}{.metadata.name} {.spec.podCIDR} {.spec.taints}{\"\\n\"}"
                                + "{range .status.conditions[*]}  {.type}={.status} {.message}{\"\\n\"}{end}{end}"),
                api("events", "get", "events", "-A", "--sort-by=.lastTimestamp")));
        Stream.of("pods", "services", "endpointslices", "deployments", "daemonsets", "poddisruptionbudgets", "leases")
                .forEach(kind -> pieces.add(api(kind, "get", kind, "-A", "-o", "wide")));
        return pieces;
    }

    private static List<String> services(Site site, Machine host) {
        return Stream.concat(Daemons.on(site, host).stream().map(Daemon::name), host.facts().served().stream())
                .filter(name -> name.matches("\\w[\\w.-]*"))
                .distinct()
                .toList();
    }

    private static Piece evidence(String path, String... arguments) {
        return new Piece(path, Probe.text(Script.of("evidence", arguments)).within(Duration.ofMinutes(1)));
    }

    private static Piece api(String name, String... arguments) {
        List<String> words =
                Stream.concat(Stream.of("api"), Stream.of(arguments)).toList();
        return new Piece(name + ".txt", Probe.text(Script.of("evidence", words)).viaApi());
    }

    private static String expiries(List<Expiry> all) {
        return all.stream()
                .map(each ->
                        each.path() + " " + each.end().map(Object::toString).orElse("unreadable"))
                .collect(Collectors.joining("\n"));
    }

    private static String state(ServiceState state) {
        return state.summary() + "\npid " + state.pid() + "\n" + (state.enabled() ? "starts" : "does not start")
                + " at boot\n" + String.join("\n", state.command());
    }
}
