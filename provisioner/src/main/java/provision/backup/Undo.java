package provision.backup;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import provision.checks.UnfinishedRestore;
import provision.cluster.Role;
import provision.components.etcd.Etcd;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Severity;
import provision.host.Fields;
import provision.host.Probe;
import provision.plan.Expectation;
import provision.plan.Site;
import provision.plan.Work;
import provision.ssh.ShellWords;

/** The backup that a restore takes of what it is about to replace. */
final class Undo {
    private final HostBackups backups;
    private final Instant now;
    private volatile List<String> names = List.of();

    Undo(HostBackups backups, Instant now) {
        this.backups = backups;
        this.now = now;
    }

    /** What {@code restore} takes to go back: one name, or one for each side of a split etcd, or none. */
    List<String> names() {
        return names;
    }

    /**
     * An attempt that has stopped services may have replaced data too, so only its own backup leads back.
     *
     * @param own the site with the keys that the hosts have
     */
    Work work(Site own) {
        return Etcd.veterans(own).isEmpty()
                ? Work.skip("the hosts hold no etcd data")
                : Work.NONE.act(
                        "back up the present data to " + HostBackups.FOLDER + " on the control-plane hosts",
                        context -> {
                            Probe<Fields> marker = UnfinishedRestore.probe();
                            Optional<Fields> begun = own.members().stream()
                                    .filter(host -> host.is(Role.ETCD) || host.is(Role.CONTROL_PLANE))
                                    .flatMap(host -> context.ask(host, marker).ignoringUnknown().stream())
                                    .filter(fields -> !fields.one("stopped").isEmpty())
                                    .findFirst();
                            names = begun.isPresent() ? begun.get().all("undo") : take(new Taking(own, context));
                            names.forEach(
                                    name -> context.report(Finding.info("restore-undo", "this restore can be undone")
                                            .seen(name + " has the data from before it")
                                            .fix("to undo it, run `" + command(name) + "`")));
                        });
    }

    static String command(String name) {
        return "provision restore " + ShellWords.quote(name);
    }

    private List<String> take(Taking taking) throws InterruptedException {
        List<List<Donor>> sides;
        try {
            sides = Donor.sides(taking.donors());
        } catch (Failure none) {
            taking.context()
                    .report(without(Severity.WARNING, none)
                            .fix("what data the members have is moved aside, and not deleted"));
            return List.of();
        }
        List<String> taken = new ArrayList<>();
        for (List<Donor> side : sides) {
            String of = sides.size() > 1 ? "-" + side.get(0).host().node().nodeName() : "";
            try {
                taken.add(backups.take(taking, side, "before-restore-" + Destination.stamp(now) + of + ".backup"));
            } catch (Failure failure) {
                Finding refusal = without(Severity.ERROR, failure)
                        .fix("fix that; or add --skip-check restore-undo, and the data is only moved aside");
                // Through an expectation, which the operator can waive.
                taking.context().await(side.get(0).host(), Expectation.finding("a way back", List.of(refusal)));
            }
        }
        return taken;
    }

    private static Finding without(Severity severity, Failure cause) {
        Finding first = cause.findings().get(0);
        return Finding.of(
                        "restore-undo",
                        severity,
                        "the present data could not be backed up, so no command would undo this restore")
                .seen((first.message() + "\n" + first.evidence()).strip());
    }
}
