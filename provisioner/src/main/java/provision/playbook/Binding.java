package provision.playbook;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import provision.addons.Manifest;
import provision.addons.Manifests;
import provision.addons.ManifestsStage;
import provision.cluster.Role;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;
import provision.inventory.Inventory;
import provision.plan.Resource;
import provision.plan.Stage;

/** A playbook's stages as they apply to one inventory: groups resolved, templates rendered, its manifests added. */
public record Binding(List<Stage> stages, List<Finding> warnings) {
    /** Stages that are already bound may be bound again. Throws one failure with every error. */
    public static Binding of(List<Stage> playbook, Inventory inventory) {
        List<Finding> findings = new ArrayList<>();
        List<Inventory.Host> members =
                inventory.hosts().stream().filter(Binding::isMember).toList();
        Map<String, Origin> claims = new HashMap<>();
        boolean hasApi = playbook.stream().anyMatch(stage -> stage.name().equals("control-plane"));
        List<Manifest> manifests = hasApi ? Manifests.of(members, findings) : List.of();
        List<Stage> stages = new ArrayList<>();
        for (Stage stage : playbook) {
            if (stage instanceof Placed placed && placed.stage() instanceof OwnStage own) {
                stages.add(placed.holding(bind(own, hosts(own, inventory, findings), claims, findings)));
            } else if (stage instanceof Placed placed && placed.stage() instanceof ManifestsStage listed) {
                Manifests.merge(listed.objects(), manifests, findings);
                stages.add(placed.holding(listed.with(ManifestsStage.NAME, manifests)));
            } else {
                stages.add(stage);
            }
        }
        boolean charts =
                hasApi && members.stream().anyMatch(host -> host.variables().containsKey("charts"));
        if ((charts || !manifests.isEmpty())
                && stages.stream().noneMatch(stage -> stage.name().equals(ManifestsStage.NAME))) {
            stages.add(Placed.after(
                    stages, new ManifestsStage(List.of()).with(ManifestsStage.NAME, manifests), Guards.NONE));
        }
        List<Finding> distinct = findings.stream().distinct().toList();
        if (distinct.stream().anyMatch(Finding::blocks)) {
            throw new Failure(distinct);
        }
        return new Binding(List.copyOf(stages), distinct);
    }

    private static boolean isMember(Inventory.Host host) {
        return Arrays.stream(Role.values()).anyMatch(role -> host.groups().contains(role.group()));
    }

    private static List<Inventory.Host> hosts(OwnStage stage, Inventory inventory, List<Finding> findings) {
        Set<String> known = new TreeSet<>(inventory.groups().keySet());
        known.add("all");
        Arrays.stream(Role.values()).forEach(role -> known.add(role.group()));
        inventory.hosts().forEach(host -> known.addAll(host.groups()));
        for (String group : stage.groups()) {
            List<String> outside = inventory.hosts().stream()
                    .filter(host -> host.groups().contains(group) && !isMember(host))
                    .map(Inventory.Host::name)
                    .toList();
            if (!known.contains(group)) {
                findings.add(Finding.error("playbook-groups", "the inventory has no group \"" + group + "\"")
                        .seen("its groups are " + String.join(", ", known))
                        .from(stage.origin())
                        .fix(Playbook.suggest(group, known, "use one of these, or add the group to the inventory")));
            } else if (!outside.isEmpty() && !group.equals("all")) {
                findings.add(
                        Finding.warning(
                                        "playbook-groups",
                                        "the stage " + stage.name() + " leaves out hosts that are not in the cluster")
                                .seen(group + " has " + String.join(", ", outside))
                                .from(stage.origin())
                                .fix(
                                        "stages run only on hosts of kube_control_plane, kube_node and etcd; name a group of those"));
            }
        }
        return inventory.hosts().stream()
                .filter(Binding::isMember)
                .filter(host -> stage.groups().contains("all") || !Collections.disjoint(host.groups(), stage.groups()))
                .toList();
    }

    /** @param claims the step that first set each file and kernel setting, by host and name */
    private static OwnStage bind(
            OwnStage stage, List<Inventory.Host> hosts, Map<String, Origin> claims, List<Finding> findings) {
        Map<String, List<Resource>> wanted = new LinkedHashMap<>();
        for (Inventory.Host host : hosts) {
            List<Resource> resources = new ArrayList<>();
            for (OwnStep step : stage.steps()) {
                try {
                    for (Resource resource : step.on(host, List.copyOf(resources))) {
                        resources.add(resource);
                        Origin first = resource instanceof OwnFile
                                ? claims.putIfAbsent(host.name() + " " + resource.name(), step.origin())
                                : null;
                        if (first != null) {
                            findings.add(
                                    Finding.error(
                                                    "playbook-invalid",
                                                    "two steps write " + resource.name() + " on one host")
                                            .seen("the other is at " + first)
                                            .from(step.origin())
                                            .fix(
                                                    "keep one, or give them groups that share no host: each run would undo the other"));
                        }
                    }
                } catch (Failure failure) {
                    failure.findings().forEach(finding -> findings.add(finding.on(host.name())));
                }
            }
            wanted.put(host.name(), List.copyOf(resources));
        }
        return stage.wanting(wanted);
    }
}
