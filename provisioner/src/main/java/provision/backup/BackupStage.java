package provision.backup;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import provision.cluster.Role;
import provision.diagnostic.Finding;
import provision.plan.Hands;
import provision.plan.Machine;
import provision.plan.Need;
import provision.plan.Site;
import provision.plan.Stage;
import provision.plan.Work;

/** Takes a verified backup to a file on the controller. It changes no host. */
record BackupStage(Path file) implements Stage {
    @Override
    public String name() {
        return "backup";
    }

    @Override
    public String summary() {
        return "Saves an etcd snapshot and the cluster's keys, and verifies the file";
    }

    @Override
    public Set<Role> roles() {
        return Set.of();
    }

    @Override
    public List<Need> needs() {
        return List.of();
    }

    @Override
    public Work describe(Site site, Machine host) {
        return Work.NONE.act("save an etcd snapshot and the cluster's keys to " + file, hands -> take(site, hands));
    }

    private void take(Site site, Hands hands) throws InterruptedException {
        Taking taking = new Taking(site, hands);
        List<Donor> donors = Donor.chosen(site, taking.donors());
        try (Destination destination = Destination.of(file);
                FileChannel draft = destination.newDraft()) {
            Contents contents = taking.fill(file.toString(), draft, donors);
            Optional<Path> earlier = destination.publish();
            hands.report(Finding.info("backup-written", file + " holds the cluster's data and keys, and was read back")
                    .seen(contents.summary() + "\n" + draft.size() + " bytes"
                            + contents.ownKeys().values().stream()
                                    .distinct()
                                    .map(path -> "\nwith your " + path)
                                    .collect(Collectors.joining())
                            + earlier.map(kept -> "\nthe backup that had this name is now " + kept)
                                    .orElse(""))
                    .fix("keep a copy away from the cluster, and guard it like the keys that it holds"));
        } catch (IOException e) {
            throw Destination.unwritable(e);
        }
    }
}
