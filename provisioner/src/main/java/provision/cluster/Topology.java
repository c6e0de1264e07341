package provision.cluster;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;
import provision.diagnostic.Severity;
import provision.diagnostic.Spelling;
import provision.inventory.Inventory;
import provision.inventory.KnownGroups;
import provision.ssh.SshTarget;

/** Judges the hosts and groups as a whole. */
final class Topology {
    private static final int SSH_PORT = 22;
    /** The kubelet puts the node's name into the label kubernetes.io/hostname. */
    private static final int MAX_NAME_LENGTH = 63;

    private Topology() {}

    static List<Finding> judge(Inventory inventory, List<Node> nodes) {
        List<Finding> findings = new ArrayList<>(roles(inventory, nodes));
        Set<String> groupsAsHosts = new HashSet<>();
        Set<String> groups = inventory.groups().keySet();
        for (Inventory.Host host : inventory.hosts()) {
            if (isGroup(host, groups)) {
                groupsAsHosts.add(host.name());
                Optional<String> section = inventory.sectionOf(host);
                String move = section.map(name -> "list it below [" + name + ":children] instead")
                        .orElse("list it below children: instead");
                findings.add(Finding.error("group-as-host", "the group " + host.name() + " is listed as a host")
                        .seen("it stands below "
                                + section.map(name -> "[" + name + "]").orElse("hosts:") + ", and has no ansible_host")
                        .from(host.origin())
                        .fix(move + "; if it really is a host, give it an ansible_host"));
            }
        }
        List<Node> real = nodes.stream()
                .filter(node -> !groupsAsHosts.contains(node.name()))
                .toList();
        real.forEach(node -> name(node).ifPresent(findings::add));
        findings.addAll(duplicates(real));
        return findings;
    }

    /** A host may share its name with a group when it has an address of its own or is a member of that group. */
    private static boolean isGroup(Inventory.Host host, Set<String> groups) {
        return groups.contains(host.name())
                && !host.groups().contains(host.name())
                && VariableTable.row("ansible_host").spellings().stream().noneMatch(host.variables()::containsKey);
    }

    private static List<Finding> roles(Inventory inventory, List<Node> nodes) {
        List<Finding> findings = new ArrayList<>();
        Map<String, Origin> groups = inventory.groups();
        groups.forEach((group, origin) -> {
            for (String ours : List.of(KnownGroups.CONTROL_PLANE, KnownGroups.WORKERS, KnownGroups.ETCD)) {
                boolean unwritten = !groups.containsKey(ours) && !KnownGroups.includes(group);
                if (unwritten
                        && Spelling.distance(group.toLowerCase(Locale.ROOT).replace('-', '_'), ours) <= 1) {
                    // Another service's hosts would get the role in its place.
                    boolean usurped = inventory.hosts().stream()
                            .anyMatch(host -> !Collections.disjoint(
                                    host.groups(), KnownGroups.GENERIC.getOrDefault(ours, List.of())));
                    findings.add(Finding.of(
                                    "group-misspelt",
                                    usurped ? Severity.ERROR : Severity.WARNING,
                                    "the group " + group + " gives no role, and looks like " + ours)
                            .from(origin)
                            .fix("rename it to " + ours + ", unless it belongs to another tool"));
                }
            }
        });
        if (names(nodes, Role.CONTROL_PLANE).isEmpty()) {
            findings.add(
                    Finding.error("no-control-plane", "no host is in the group kube_control_plane")
                            .seen(
                                    groups.isEmpty()
                                            ? "there are no groups"
                                            : "the groups are " + String.join(", ", groups.keySet()))
                            .from(groups.getOrDefault(KnownGroups.CONTROL_PLANE, inventory.origin()))
                            .fix(
                                    inventory.hasIni()
                                            ? "list one or three hosts below [kube_control_plane], or name a group of yours below [kube_control_plane:children]"
                                            : "add one or three hosts to it: kube_control_plane: {hosts: {node1: }}; or a group of yours, as {children: {NAME: }}"));
        } else if (names(nodes, Role.WORKER).isEmpty()) {
            findings.add(Finding.warning(
                            "no-workers", "no host is in the group kube_node, so ordinary pods will stay Pending")
                    .seen("control-plane hosts are tainted unless they are in kube_node too")
                    .from(groups.getOrDefault(KnownGroups.WORKERS, inventory.origin()))
                    .fix("add hosts to kube_node, or a group of yours "
                            + (inventory.hasIni() ? "below [kube_node:children]" : "under its children:")
                            + "; a control-plane host may be in both groups"));
        }
        taken(inventory, nodes).ifPresent(findings::add);
        List<String> members = names(nodes, Role.ETCD);
        if (!members.isEmpty() && members.size() % 2 == 0) {
            findings.add(Finding.warning("etcd-even-members", "etcd has an even number of members")
                    .seen(members.size() + " members (" + String.join(", ", members)
                            + ") survive no more failures than " + (members.size() - 1))
                    .from(groups.getOrDefault(KnownGroups.ETCD, inventory.origin()))
                    .fix("list 1, 3 or 5 hosts in the group etcd"));
        }
        return findings;
    }

    /** Where a group's name leaves room for doubt, the operator is shown what was made of it. */
    private static Optional<Finding> taken(Inventory inventory, List<Node> nodes) {
        List<String> doubts = new ArrayList<>();
        new TreeMap<>(KnownGroups.GENERIC)
                .forEach((role, names) -> names.forEach(name -> {
                    List<Inventory.Host> hosts = inventory.hosts().stream()
                            .filter(host -> host.groups().contains(name))
                            .toList();
                    List<String> left = hosts.stream()
                            .filter(host -> !host.groups().contains(role))
                            .map(Inventory.Host::name)
                            .toList();
                    if (!hosts.isEmpty()) {
                        doubts.add(
                                left.isEmpty()
                                        ? "the hosts of the group " + name + " are in " + role
                                        : "the group " + name + " gives no role, since " + role + " has hosts: "
                                                + String.join(", ", left));
                    }
                }));
        return doubts.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        Finding.info(
                                        "roles-taken",
                                        "the inventory has groups with generic names, and these roles were taken")
                                .seen(Stream.concat(
                                                Stream.of(Role.values())
                                                        .map(role -> role.group() + ": "
                                                                + String.join(", ", names(nodes, role))),
                                                doubts.stream())
                                        .collect(Collectors.joining("\n")))
                                .fix(
                                        "nothing, if they are right; else list the cluster's hosts in kube_control_plane and kube_node"));
    }

    private static List<String> names(List<Node> nodes, Role role) {
        return nodes.stream().filter(node -> node.is(role)).map(Node::name).toList();
    }

    /** A host that runs only etcd never becomes a node, so Kubernetes' rules do not bind its name. */
    private static Optional<Finding> name(Node node) {
        String name = node.nodeName();
        boolean valid = node.runsPods()
                ? name.length() <= MAX_NAME_LENGTH
                        && KubernetesNames.SUBDOMAIN.matcher(name).matches()
                : name.matches("[a-z0-9][\\w.-]*");
        if (valid) {
            return Optional.empty();
        }
        String suggestion = name.substring(0, Math.min(name.length(), MAX_NAME_LENGTH))
                .replaceAll("[^a-z0-9]+", "-")
                .replaceAll("^-|-$", "");
        return Optional.of(Finding.error("node-name", "the host's name is not a valid node name")
                .on(node.name())
                .seen(node.name() + " is not up to 63 letters, digits, - and ., with a letter or digit at both ends")
                .from(node.origin(""))
                .fix("rename it" + (suggestion.isEmpty() ? "" : ", say to " + suggestion)
                        + ", and put its address in ansible_host"));
    }

    private static List<Finding> duplicates(List<Node> nodes) {
        List<Finding> findings = new ArrayList<>();
        Map<String, Node> names = new HashMap<>();
        Map<List<Object>, Node> endpoints = new HashMap<>();
        Map<String, Node> addresses = new HashMap<>();
        for (Node node : nodes) {
            Node namesake = names.putIfAbsent(node.nodeName(), node);
            if (namesake != null) {
                findings.add(Finding.error("node-name", "two hosts would get the same node name")
                        .on(node.name())
                        .seen(namesake.name() + " and " + node.name() + " both become " + node.nodeName())
                        .from(node.origin(""))
                        .fix("spell them alike if they are one host, else rename one"));
                continue;
            }
            SshTarget ssh = node.ssh();
            String endpoint = ssh.address().toLowerCase(Locale.ROOT) + " port "
                    + Objects.requireNonNullElse(ssh.port(), SSH_PORT);
            // Behind different jump hosts, one address can be two machines.
            Node twin = endpoints.putIfAbsent(List.of(endpoint, ssh.sshArguments()), node);
            if (twin != null) {
                findings.add(
                        Finding.error("host-listed-twice", "two hosts are one machine")
                                .on(node.name())
                                .seen(twin.name() + " and " + node.name() + " are both reached at " + endpoint)
                                .from(ssh.origins()
                                        .getOrDefault(
                                                "ansible_host", ssh.origins().get("")))
                                .fix(
                                        "correct ansible_host or ansible_port; to give a machine two roles, list one name in both groups"));
                continue;
            }
            claim(addresses, node, "ip", node.ip())
                    .or(() -> claim(addresses, node, "access_ip", node.accessIp()))
                    .ifPresent(findings::add);
        }
        return findings;
    }

    private static Optional<Finding> claim(
            Map<String, Node> owners, Node node, String variable, @Nullable String address) {
        Node owner = address == null ? null : owners.putIfAbsent(address, node);
        if (owner == null || owner.name().equals(node.name())) {
            return Optional.empty();
        }
        return Optional.of(Finding.error("ip-listed-twice", "two hosts are given the same address")
                .on(node.name())
                .seen(owner.name() + " and " + node.name() + " both have " + address)
                .from(node.origin(variable))
                .fix("set " + variable + " on each host to its own address, or remove it to have it worked out"));
    }
}
