package provision.checks;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.cluster.Component;
import provision.cluster.Node;
import provision.cluster.Role;
import provision.diagnostic.Finding;
import provision.diagnostic.Severity;
import provision.host.Observations;
import provision.kube.KubeNode;
import provision.plan.Check;
import provision.plan.Machine;
import provision.plan.Procedure;
import provision.plan.Site;
import provision.ssh.ShellWords;

/**
 * Compares the live cluster with the inventory, for every command that changes hosts and for {@code status}. A host
 * that is alive stops the run. One that is dead does not, since getting rid of it takes a run.
 *
 * @param status whether it is for {@code status}, where a dead member or a removal that was cut short is unhealthy
 */
public record Membership(Procedure procedure, boolean status) implements Check {
    public static final String MISNAMED = "cluster-setting";

    private static final Map<Component, Role> ROLES =
            Map.of(Component.ETCD, Role.ETCD, Component.APISERVER, Role.CONTROL_PLANE, Component.KUBELET, Role.WORKER);

    @Override
    public boolean inStatus() {
        return true;
    }

    @Override
    public List<Round> rounds() {
        return Census.rounds();
    }

    @Override
    public List<Finding> judgeTogether(Site site, Map<String, Observations> seen) {
        Census census = new Census(site, seen);
        Predicate<Sighting> answers = census.answering();
        Map<Node, List<Sighting>> demoted = new LinkedHashMap<>();
        Map<String, List<Sighting>> unlisted = new TreeMap<>();
        for (Sighting stray : census.strays()) {
            Optional<Node> listed = stray.listed(site);
            boolean replaced = site.cluster().nodes().stream()
                    .anyMatch(node -> node.nodeName().equals(stray.name()));
            if (listed.isPresent()) {
                if (answers.test(stray) || !stray.line().isEmpty() || hasServed(site, listed.get(), stray)) {
                    demoted.computeIfAbsent(listed.get(), node -> new ArrayList<>())
                            .add(stray);
                }
            } else if (answers.test(stray) || !(stray.line().isEmpty() || replaced)) {
                unlisted.computeIfAbsent(stray.name(), name -> new ArrayList<>())
                        .add(stray);
            }
        }
        List<Finding> findings = new ArrayList<>(EtcdSplit.findings(site, seen));
        for (Machine host : site.members()) {
            if (isKnownByName(host)
                    && !host.record()
                            .orElseThrow()
                            .nodeName()
                            .equals(host.node().nodeName())) {
                // Its roles are another host's, and the advice to remove it would hit that one.
                demoted.remove(host.node());
                findings.add(misnamed(host));
            }
        }
        demoted.forEach((node, signs) -> findings.add(demoted(site, node, signs, answers)));
        unlisted.forEach((name, signs) -> findings.add(unlisted(site, name, signs, answers)));
        census.nodes().ignoringUnknown().orElse(List.of()).stream()
                .filter(node -> node.cordonedBy().equals("remove-node"))
                .forEach(node -> findings.add(unfinished(site, node)));
        if (census.nodes().isUnknown() && !status) {
            findings.add(Finding.unknown("host-departed", "could not compare the cluster's Nodes with the inventory")
                    .seen("no apiserver listed them")
                    .fix("see for yourself that the inventory lists every worker that is running"));
        }
        return findings.stream()
                .filter(finding -> !procedure.mends(site, finding))
                .toList();
    }

    /** Whether etcd or the API have known it under the name in its record. */
    static boolean isKnownByName(Machine host) {
        return ROLES.keySet().stream()
                .map(Component::binary)
                .anyMatch(host.facts().served()::contains);
    }

    private static Finding misnamed(Machine host) {
        String name = host.record().orElseThrow().nodeName();
        return Finding.error(MISNAMED, "the machine at this host's address is in the cluster as " + name)
                .on(host.name())
                .seen("the host at " + host.node().ssh().address() + " was set up with " + name + "; the inventory has "
                        + host.node().nodeName())
                .from(host.node().origin("ansible_host"))
                .fix("correct the address, or call the host " + name
                        + " again. To rename it, run `provision remove-node " + name
                        + "` while it is listed so, and then `up` under the new name");
    }

    private static boolean hasServed(Site site, Node node, Sighting sign) {
        Machine host = site.machines().get(node.name());
        return host != null && host.facts().served().contains(sign.daemon().binary());
    }

    private Finding demoted(Site site, Node node, List<Sighting> signs, Predicate<Sighting> answers) {
        boolean alive =
                site.machines().containsKey(node.name()) || signs.stream().anyMatch(answers);
        List<Component> daemons =
                signs.stream().map(Sighting::daemon).distinct().sorted().toList();
        String groups = daemons.stream()
                .map(daemon -> Objects.requireNonNull(ROLES.get(daemon)).group())
                .collect(Collectors.joining(" and "));
        return Finding.of(
                        daemons.equals(List.of(Component.ETCD)) ? "etcd-members" : "role-lost",
                        alive || status ? Severity.ERROR : Severity.WARNING,
                        "the host has a role in the cluster that the inventory no longer gives it")
                .on(node.name())
                .seen(evidence(signs, answers, sign -> hasServed(site, node, sign)))
                .from(node.origin(""))
                .fix("list it in " + groups + " again; or run `provision remove-node " + node.name()
                        + "`, which takes its services and keys away, and then `up` sets it up in its other roles")
                .then("provision remove-node " + ShellWords.quote(node.name()));
    }

    private Finding unlisted(Site site, String name, List<Sighting> signs, Predicate<Sighting> answers) {
        String evidence = evidence(signs, answers, sign -> false);
        if (signs.stream().noneMatch(answers)) {
            boolean member = signs.stream().anyMatch(sign -> sign.daemon() == Component.ETCD);
            return Finding.of(
                            "host-departed",
                            status && member ? Severity.ERROR : Severity.WARNING,
                            "the host is in the cluster, but not in the inventory")
                    .on(name)
                    .seen(evidence + "\nit does not answer")
                    .fix("list it again; or, if it is gone for good, run `provision remove-node " + name + "`")
                    .then("provision remove-node " + ShellWords.quote(name));
        }
        boolean namesake =
                site.cluster().nodes().stream().anyMatch(node -> node.nodeName().equals(name));
        return Finding.error(
                        "host-departed",
                        namesake
                                ? "another machine is running in the cluster under this host's name"
                                : "the host is running in the cluster, and the inventory does not list it")
                .on(name)
                .seen(evidence)
                .fix("this may be an older inventory: use the current one, or list "
                        + (namesake ? "that machine's address" : "the host") + " again. If it is to go, run"
                        + " `provision remove-node " + name + "` while it is listed, or power it off");
    }

    private static String evidence(List<Sighting> signs, Predicate<Sighting> answers, Predicate<Sighting> served) {
        return signs.stream()
                .flatMap(sign -> Stream.of(
                        sign.line(),
                        answers.test(sign) ? "its " + sign.daemon().binary() + " answers at " + sign.address() : "",
                        served.test(sign)
                                ? "it is set up to run " + sign.daemon().binary()
                                : ""))
                .filter(line -> !line.isEmpty())
                .distinct()
                .collect(Collectors.joining("\n"));
    }

    private Finding unfinished(Site site, KubeNode node) {
        String name = site.cluster().nodes().stream()
                .filter(listed -> listed.nodeName().equals(node.name()))
                .map(Node::name)
                .findFirst()
                .orElse(node.name());
        return Finding.of(
                        "removal-unfinished",
                        status ? Severity.ERROR : Severity.WARNING,
                        "the host's removal has begun and has not ended")
                .on(name)
                .seen("remove-node has cordoned Node " + node.name() + ", so no pod is placed there")
                .fix("run `provision remove-node " + name + "` again; or, to keep the host, `kubectl uncordon "
                        + node.name() + "` and `provision up`")
                .then("provision remove-node " + ShellWords.quote(name));
    }
}
