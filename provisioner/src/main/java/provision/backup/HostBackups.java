package provision.backup;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import provision.cluster.Component;
import provision.cluster.Role;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.host.HostRecord;
import provision.host.Script;
import provision.plan.ActionContext;
import provision.plan.Change;
import provision.plan.Machine;
import provision.plan.Payload;
import provision.plan.Site;
import provision.ssh.Output;
import provision.ssh.Shell;

/**
 * The backups that {@code upgrade} and {@code restore} take unasked. They hold every key, so they are kept only on the
 * control-plane hosts, which have those anyway. On their way they lie in a file that has no name.
 *
 * @param scratch a folder on the controller with room for one
 */
public record HostBackups(Path scratch) {
    public static final String FOLDER = HostRecord.FOLDER + "/backups";

    /** As scp writes it. */
    private static final Pattern REMOTE = Pattern.compile("([^/:]+):(/.+)");

    /** Whether {@code restore} is to look for this name on a host. */
    public static boolean isRemote(Path name) {
        return REMOTE.matcher(name.toString()).matches() && !Files.exists(name);
    }

    /** The name that {@code restore} takes for a file of the folder. */
    public static String locate(Site site, String file) {
        return keepers(site).stream().findFirst().map(Machine::name).orElse("HOST") + ":" + FOLDER + "/" + file;
    }

    private static List<Machine> keepers(Site site) {
        return site.members().stream()
                .filter(host ->
                        host.is(Role.CONTROL_PLANE) && host.facts().served().contains(Component.APISERVER.binary()))
                .toList();
    }

    public void take(Site site, ActionContext context, String file) throws InterruptedException {
        Taking taking = new Taking(site, context);
        take(taking, Donor.chosen(site, taking.donors()), file);
    }

    /** Returns the name that {@code restore} takes. One copy is enough to go on; a host that cannot take its own is reported. */
    String take(Taking taking, List<Donor> donors, String file) throws InterruptedException {
        String path = FOLDER + "/" + file;
        List<String> holders = new ArrayList<>();
        List<Finding> failures = new ArrayList<>();
        try (FileChannel bytes = Destination.nameless(scratch)) {
            Contents contents = taking.fill(file, bytes, donors);
            Change store = Change.of(
                            "keep the backup as " + path,
                            Script.of("backup-keep", path, Format.seal(bytes), Long.toString(bytes.size())))
                    .reading(new Payload(bytes.size(), () -> Format.from(bytes, 0)));
            for (Machine host : keepers(taking.site())) {
                try {
                    taking.context().apply(host, store);
                    holders.add(host.name());
                } catch (Failure failure) {
                    failure.findings().forEach(finding -> failures.add(finding.on(host.name())));
                }
            }
            if (holders.isEmpty()) {
                failures.add(Finding.error("backup-file", "no control-plane host could keep the backup")
                        .seen(path + " takes " + bytes.size() + " bytes")
                        .fix("free some space there"));
                throw new Failure(failures);
            }
            failures.forEach(finding -> taking.context().report(finding.lowered(" (other hosts have it)")));
            String name = holders.get(0) + ":" + path;
            taking.context()
                    .report(Finding.info(
                                    "backup-written", name + " holds the cluster's data and keys, and was read back")
                            .seen(contents.summary() + "\n" + bytes.size() + " bytes, on " + String.join(", ", holders))
                            .fix("to go back to it, run `provision restore " + name + "`"));
            return name;
        } catch (IOException e) {
            throw Destination.unwritable(e);
        }
    }

    /** Throws a failure unless that host has a sound backup there. */
    BackupFile fetch(String name, Site site, Map<String, Shell> shells) {
        String[] parts = name.split(":", 2);
        Machine host = site.machines().get(parts[0]);
        Shell shell = shells.get(parts[0]);
        if (host == null || shell == null) {
            throw unreadable(
                    name, "there is no such file here, and no host " + parts[0] + " of the inventory was reached");
        }
        try {
            FileChannel bytes = Destination.nameless(scratch);
            OutputStream out = Channels.newOutputStream(bytes);
            Output output = shell.download(
                    Script.of("backup-read", parts[1]).standalone(host.node().binDir()),
                    piece -> {
                        try {
                            out.write(piece);
                        } catch (IOException e) {
                            throw Destination.unwritable(e);
                        }
                    },
                    Taking.TRANSFER);
            if (!output.ok()) {
                throw unreadable(name, output.stderr().strip());
            }
            return parts[1].endsWith(".db")
                    ? new HostSnapshot(site, shells, host, parts[1]).withKeys(bytes, scratch)
                    : BackupFile.verify(name, bytes);
        } catch (IOException e) {
            throw Destination.unwritable(e);
        }
    }

    private static Failure unreadable(String name, String reason) {
        return new Failure(Finding.error("backup-file", "the backup cannot be read")
                .seen(name + ": " + reason)
                .fix("name it as HOST:PATH, as `provision restore --list` does"));
    }
}
