package provision.backup;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import provision.diagnostic.Finding;
import provision.plan.ActionContext;
import provision.plan.Site;
import provision.plan.Stage;
import provision.plan.StageSpec;
import provision.plan.Work;

/** Takes a verified backup to a file on the controller. It changes no host. */
record BackupStage(Path file) {

    Stage stage() {
        return StageSpec.of(
                "backup",
                "Saves an etcd snapshot and the cluster's keys, and verifies the file",
                Set.of(),
                (site, host) -> Work.NONE.act(
                        "save an etcd snapshot and the cluster's keys to " + file, context -> take(site, context)));
    }

    private void take(Site site, ActionContext context) throws InterruptedException {
        Taking taking = new Taking(site, context);
        List<Donor> donors = Donor.chosen(site, taking.donors());
        try (Destination destination = Destination.of(file);
                FileChannel draft = destination.newDraft()) {
            Contents contents = taking.fill(file.toString(), draft, donors);
            Optional<Path> earlier = destination.publish();
            context.report(
                    Finding.info("backup-written", file + " holds the cluster's data and keys, and was read back")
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
