package provision.checks;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.checks.FlowTrial.State;
import provision.checks.FlowTrial.Verdict;
import provision.diagnostic.Finding;
import provision.diagnostic.Severity;
import provision.host.Observations;
import provision.host.Probe;
import provision.plan.Check;
import provision.plan.Machine;
import provision.plan.Site;

/** Hosts must reach each other on the cluster's ports. Tested with real packets; one finding for each host at fault. */
final class OpenPaths implements Check {
    private static final int LINES = 12;

    @Override
    public List<Probe<?>> sweep() {
        return List.of(FlowTrial.sweep());
    }

    @Override
    public List<Round> rounds() {
        return List.of(
                (site, seen) -> new FlowTrial(site, seen).listen(),
                (site, seen) -> new FlowTrial(site, seen).knock(),
                (site, seen) -> new FlowTrial(site, seen).close(),
                (site, seen) -> new FlowTrial(site, seen).explain());
    }

    @Override
    public List<Finding> judgeTogether(Site site, Map<String, Observations> seen) {
        FlowTrial trial = new FlowTrial(site, seen);
        List<Verdict> verdicts = trial.verdicts();
        Set<String> connected = verdicts.stream()
                .filter(verdict -> verdict.state() == State.OPEN)
                .flatMap(verdict -> Stream.of(
                        verdict.flow().source().name(), verdict.flow().target().name()))
                .collect(Collectors.toSet());
        Map<String, List<Verdict>> blocked = new LinkedHashMap<>();
        Map<String, List<Verdict>> mended = new LinkedHashMap<>();
        Map<String, List<Verdict>> untested = new LinkedHashMap<>();
        for (Verdict verdict : verdicts) {
            Flow flow = verdict.flow();
            String source = flow.source().name();
            String target = flow.target().name();
            if (verdict.state() == State.UNTESTED) {
                add(untested, target, verdict);
            } else if (verdict.state() == State.BLOCKED) {
                boolean opened = flow.target().node().mending().manageFirewall()
                        && site.targets().contains(target)
                        && !trial.firewall(flow).isEmpty();
                // A host that reaches nobody is the one to look at, not each of the peers that it misses.
                boolean cutOff = !connected.contains(source)
                        && connected.contains(target)
                        && trial.firewall(flow).isEmpty()
                        && trial.rule(flow).isEmpty();
                add(opened ? mended : blocked, cutOff ? source : target, verdict);
            }
        }
        List<Finding> findings = new ArrayList<>();
        blocked.forEach((host, paths) -> findings.add(blocked(trial, paths).on(host)));
        mended.forEach((host, paths) -> findings.add(
                Finding.info("port-untested", "the firewall closes " + ports(paths) + " until `prepare` opens it")
                        .seen(lines(paths))
                        .fix("nothing, since manage_firewall is set; a filter between the hosts would only show later")
                        .on(host)));
        untested.forEach((host, paths) -> findings.add(
                Finding.unknown("port-untested", "could not test whether other hosts reach " + ports(paths))
                        .seen(lines(paths))
                        .fix(
                                "make sure that no firewall closes these paths; a host with perl, python or nc can listen for the test")
                        .on(host)));
        return findings;
    }

    private static Finding blocked(FlowTrial trial, List<Verdict> paths) {
        List<Flow> flows = paths.stream().map(Verdict::flow).toList();
        Stream<String> rules = flows.stream()
                .filter(flow -> !trial.rule(flow).isEmpty())
                .map(flow -> flow.target().name() + " has the rule: " + trial.rule(flow));
        Optional<Flow> guarded =
                flows.stream().filter(flow -> !trial.firewall(flow).isEmpty()).findFirst();
        Optional<Machine> translated = flows.stream()
                .map(Flow::target)
                .filter(host -> !host.accessIp().equals(host.ip()))
                .findFirst();
        Optional<Flow> needed =
                flows.stream().filter(flow -> !flow.dispensable()).findFirst();
        String consequence = needed.orElse(flows.get(0)).client().ifBlocked();
        String fix = guarded.map(flow -> trial.firewall(flow)
                                + " is active on the target: "
                                + (flow.target().node().mending().manageFirewall()
                                        ? "add " + flow.target().name() + " to --limit"
                                        : "set manage_firewall: true")
                                + " to have the ports opened, or ")
                        .orElse("")
                + "allow " + ports(paths)
                + " between these hosts, in their own rules (iptables-save, nft list ruleset) and in any security group or firewall between them; "
                + (translated.isPresent()
                        ? "check that access_ip leads to the host"
                        : "if the address is on the wrong network, set `ip`");
        return Finding.of(
                        "port-blocked",
                        needed.isPresent() ? Severity.ERROR : Severity.WARNING,
                        "traffic between hosts to " + ports(paths) + " is blocked, so " + consequence)
                .seen(Stream.concat(Stream.of(lines(paths)), rules.distinct()).collect(Collectors.joining("\n")))
                .from(translated.map(host -> host.node().origin("access_ip")).orElse(null))
                .fix(fix);
    }

    private static void add(Map<String, List<Verdict>> groups, String host, Verdict verdict) {
        groups.computeIfAbsent(host, name -> new ArrayList<>()).add(verdict);
    }

    private static String ports(List<Verdict> paths) {
        return paths.stream().map(path -> path.flow().port().label()).distinct().collect(Collectors.joining(", "));
    }

    private static String lines(List<Verdict> paths) {
        return paths.stream()
                        .limit(LINES)
                        .map(path -> path.flow().describe() + ": " + path.detail())
                        .collect(Collectors.joining("\n"))
                + (paths.size() > LINES ? "\nand " + (paths.size() - LINES) + " more paths" : "");
    }
}
