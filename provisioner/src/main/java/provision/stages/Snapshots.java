package provision.stages;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import provision.cluster.Role;
import provision.components.controlplane.ApiServer;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Secret;
import provision.host.Fields;
import provision.host.HostRecord;
import provision.host.Probe;
import provision.host.Script;
import provision.kube.Layout;
import provision.plan.ActionContext;
import provision.plan.Change;
import provision.plan.Expectation;
import provision.plan.Machine;
import provision.plan.Resource;
import provision.plan.Site;
import provision.plan.TextFile;
import provision.plan.Work;

/** The snapshots that each etcd host takes by itself. They hold no keys, and no Secret in the clear. */
public final class Snapshots {
    public static final String FOLDER = HostRecord.FOLDER + "/snapshots";
    private static final String PROGRAM = Layout.CONFIG + "/take-snapshot";
    private static final String UNIT = "provision-snapshot";
    private static final String HEAD = "# Written by provision, which undoes edits. Change the inventory instead.\n";

    /** Two have been missed by then. */
    private static final Duration STALE = Duration.ofHours(25);

    /** The time, the snapshots and backups on a host, and why the last snapshot failed. */
    public static final Probe<Fields> HELD = Probe.fields(Script.of("snapshots", FOLDER, PROGRAM));

    private Snapshots() {}

    static Work schedule(Site site, Machine host) {
        int kept = host.node().snapshotsKept();
        String program = "#!/bin/sh\n"
                + Script.of(
                                "take-snapshot",
                                host.node().binDir(),
                                FOLDER,
                                Integer.toString(Math.max(1, kept)),
                                ApiServer.etcdPrefix(site))
                        .text();
        List<Resource> resources = new ArrayList<>(List.of(new TextFile(PROGRAM, "700", new Secret(program), true)));
        // Each member has a time of its own, so that together they leave shorter gaps.
        int minutes = Math.floorMod(host.node().nodeName().hashCode() * 233, 12 * 60);
        int hour = minutes / 60;
        boolean systemd = host.facts().init().equals("systemd");
        if (systemd) {
            resources.add(TextFile.restricted(
                    host.init().definitionPath(UNIT),
                    HEAD
                            + "[Unit]\nDescription=A snapshot of etcd\nAfter=etcd.service\n\n[Service]\nType=oneshot\nNice=10\nExecStart=/bin/sh "
                            + PROGRAM + "\n"));
            resources.add(TextFile.restricted(
                    "/etc/systemd/system/" + UNIT + ".timer",
                    HEAD
                            + String.format(
                                    Locale.ROOT,
                                    "[Unit]\nDescription=Snapshots of etcd, twice a day\n\n[Timer]\nOnCalendar=*-*-* %02d,%02d:%02d:00\n\n[Install]\nWantedBy=timers.target\n",
                                    hour,
                                    hour + 12,
                                    minutes % 60)));
            Function<String, Script> timer =
                    mode -> Script.of("snapshot-timer", mode, UNIT + ".timer", kept > 0 ? "active" : "inactive");
            resources.add(Resource.lacking(
                    "the timer of etcd's snapshots",
                    timer.apply("list"),
                    any -> Change.of((kept > 0 ? "start " : "stop ") + UNIT + ".timer", timer.apply("make"))));
        } else {
            resources.add(TextFile.of(
                    "/etc/cron.d/" + UNIT,
                    HEAD
                            + (kept > 0
                                    ? minutes % 60 + " " + hour + "," + (hour + 12) + " * * * root /bin/sh " + PROGRAM
                                            + " >/dev/null\n"
                                    : "")));
        }
        Work work = Work.NONE.want(resources.stream()
                .map(resource -> OutdatedHost.excusing(site, host, resource))
                .toList());
        Expectation recent = Expectation.on(
                "a recent snapshot",
                HELD,
                answer -> answer.known("etcd's snapshots").flatMap(Snapshots::stale).stream()
                        .toList());
        // A run has seen the timer active, but cron may be missing.
        return kept == 0 ? work : systemd ? work.watch(recent) : work.expect(recent);
    }

    /** By the host's own clock. */
    static Optional<Finding> stale(Fields held) {
        Optional<Long> newest = held.all("snapshot").stream()
                .map(line -> Long.parseLong(line.split(" ", 2)[0]))
                .max(Long::compare);
        Optional<Duration> age = newest.or(
                        () -> held.all("since").stream().map(Long::parseLong).findFirst())
                .map(time -> Duration.ofSeconds(Long.parseLong(held.one("now")) - time));
        String failure = String.join("\n", held.all("failed"));
        return age.filter(time -> time.compareTo(STALE) > 0 || !failure.isEmpty())
                .map(time ->
                        missed((newest.isPresent() ? "the newest is " + time.toHours() + " hours old" : "it has none")
                                + (failure.isEmpty() ? "" : "\n" + failure)));
    }

    private static Finding missed(String evidence) {
        return Finding.warning("snapshot-stale", "the host is not taking its snapshots of etcd")
                .seen(evidence)
                .fix("run `sh " + PROGRAM + "` on it, which takes one or says why not; then see that " + UNIT
                        + ".timer or cron runs");
    }

    /**
     * Has the members take one now. A failure is only a warning.
     *
     * @param again whether those whose last try gave one do so too
     */
    public static void take(Site site, ActionContext context, boolean again) throws InterruptedException {
        for (Machine host : site.targeted()) {
            if (host.is(Role.ETCD)
                    && host.node().snapshotsKept() > 0
                    && context.ask(host, HELD)
                            .is(held -> !held.all("since").isEmpty()
                                    && (again
                                            || held.all("snapshot").isEmpty()
                                            || !held.all("failed").isEmpty()))) {
                try {
                    context.apply(
                            host,
                            Change.of("take a snapshot of etcd", Script.of("run-file", PROGRAM))
                                    .within(Duration.ofMinutes(20)));
                } catch (Failure failure) {
                    context.report(missed(failure.findings().get(0).evidence()).on(host.name()));
                }
            }
        }
    }
}
