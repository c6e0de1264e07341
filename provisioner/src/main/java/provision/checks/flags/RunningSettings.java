package provision.checks.flags;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import provision.cluster.Flag;
import provision.components.ComponentDaemon;
import provision.components.DaemonSettings;
import provision.components.Daemons;
import provision.components.Flags;
import provision.components.node.Kubelet;
import provision.diagnostic.Finding;
import provision.host.Observations;
import provision.host.Probe;
import provision.plan.Check;
import provision.plan.Machine;
import provision.plan.Site;

/** The settings that cannot just change under a daemon that has been running, by the rows of flag-rules.yaml. */
public final class RunningSettings implements Check {
    private static final String DRAINED = "drained";

    /** A setting that the inventory changes. */
    private record Edit(FlagRule rule, String flag, List<String> before, List<String> after) {
        boolean is(String effect) {
            return rule.text("running").orElseThrow().equals(effect);
        }

        boolean counts() {
            if (!is("kept")) {
                return !Set.copyOf(plain(before)).equals(Set.copyOf(plain(after)));
            }
            List<String> needed = rule.list("items").isEmpty()
                    ? before.stream().limit(1).toList()
                    : before.stream().filter(rule.list("items")::contains).toList();
            return !after.isEmpty() && !plain(after).containsAll(plain(needed));
        }

        String evidence() {
            return "it runs with " + shown(before) + "; the inventory gives " + shown(after);
        }

        private static String shown(List<String> items) {
            return items.isEmpty() ? "none" : String.join(",", items);
        }
    }

    @Override
    public List<Probe<?>> probes(Site site, Machine host) {
        return concerned(site, host)
                .flatMap(daemon -> DaemonSettings.probes(host, daemon).stream())
                .toList();
    }

    private static Stream<ComponentDaemon> concerned(Site site, Machine host) {
        return Daemons.components(site, host).stream()
                .filter(daemon -> FlagRules.whileRunning().stream()
                        .anyMatch(rule -> rule.list("of").contains(daemon.name())));
    }

    @Override
    public List<Finding> judge(Site site, Machine host, Observations seen) {
        return concerned(site, host)
                .flatMap(daemon -> edits(site, host, daemon, seen).stream().map(edit -> finding(host, daemon, edit)))
                .toList();
    }

    private static Finding finding(Machine host, ComponentDaemon daemon, Edit edit) {
        String setting = "--" + edit.flag() + " of " + daemon.name();
        Finding finding = edit.is(DRAINED)
                ? Finding.warning("node-drain", setting + " changes only on a node without pods")
                        .fix("agree to the drain when asked, or with --yes; `up --dry-run` shows the order")
                : Finding.error("running-setting", setting + " cannot change like this on a cluster that is running")
                        .fix(edit.rule().text("fix").orElse("set it back"));
        return finding.seen(edit.evidence()
                        + edit.rule().text("because").map(why -> "\n" + why).orElse(""))
                .from(Flags.last(daemon.usersSettings(host.node()), edit.flag())
                        .map(Flag::origin)
                        .orElse(null));
    }

    /** Whether the node must be emptied first, given the answers to {@link DaemonSettings#probes} for the kubelet. */
    public static boolean needDrain(Site site, Machine host, Observations seen) {
        return edits(site, host, Kubelet.DAEMON, seen).stream().anyMatch(edit -> edit.is(DRAINED));
    }

    /** The kubelet's files that hold a policy which it is to give up. */
    public static List<String> outdatedCheckpoints(Site site, Machine host, Observations seen) {
        return edits(site, host, Kubelet.DAEMON, seen).stream()
                .flatMap(edit -> edit.rule().list("checkpoint").stream())
                .distinct()
                .map(name -> Kubelet.rootDir(host.node()) + "/" + name)
                .toList();
    }

    private static List<Edit> edits(Site site, Machine host, ComponentDaemon daemon, Observations seen) {
        DaemonSettings held = DaemonSettings.held(host, daemon, seen).orElse(null);
        if (held == null) {
            return List.of();
        }
        DaemonSettings wanted = DaemonSettings.wanted(site, host, daemon);
        return FlagRules.whileRunning().stream()
                .filter(rule -> rule.list("of").contains(daemon.name()))
                .filter(rule -> rule.list("with").stream()
                        .map(item -> item.split("=", 2))
                        .allMatch(pair -> wanted.items(pair[0]).contains(pair[1])))
                .flatMap(rule -> rule.list("flags").stream()
                        .map(flag -> new Edit(rule, flag, items(rule, flag, held), items(rule, flag, wanted))))
                .filter(Edit::counts)
                .toList();
    }

    private static List<String> items(FlagRule rule, String flag, DaemonSettings settings) {
        return Stream.of(
                        settings.items(flag),
                        rule.text("default-from").map(settings::items).orElse(rule.list("default")))
                .filter(items -> !items.isEmpty())
                .findFirst()
                .orElse(List.of());
    }

    /** Without what only spells a path or a word differently, or quotes it in a definition. */
    private static List<String> plain(List<String> items) {
        return items.stream()
                .map(item -> item.replaceAll("[\"'\\\\$%]", "")
                        .replaceAll("/+", "/")
                        .replaceAll("^/|/$", "")
                        .replaceFirst("^(True|TRUE)$", "true"))
                .toList();
    }
}
