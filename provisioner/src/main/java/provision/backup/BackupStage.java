package provision.backup;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.io.FileError;
import provision.plan.ActionContext;
import provision.plan.Site;
import provision.plan.Stage;
import provision.plan.StageSpec;
import provision.plan.Work;

/**
 * Takes a verified backup to a file on the controller. It changes no host.
 *
 * @param place the file, unless there is a shelf
 * @param scratch where one that is to be encrypted lies meanwhile, without a name
 */
record BackupStage(Path place, Optional<Shelf> shelf, Age age, Path scratch) {
    Stage stage() {
        return StageSpec.of(
                "backup",
                "Saves an etcd snapshot and the cluster's keys, and verifies the file",
                Set.of(),
                (site, host) -> work(site));
    }

    private Work work(Site site) {
        Path file = shelf.map(
                        folder -> folder.next(site.clusterId(), site.clock().instant(), age.encrypts()))
                .orElse(place);
        Work work = Work.NONE.act(
                "save an etcd snapshot and the cluster's keys to " + file, context -> take(site, file, context));
        try {
            for (Path old : shelf.isEmpty() ? List.<Path>of() : shelf.get().surplus(site.clusterId(), file)) {
                work = work.act("delete " + old, context -> delete(old, context));
            }
        } catch (IOException e) {
            throw Destination.unwritable(e);
        }
        return work;
    }

    private static void delete(Path old, ActionContext context) {
        try {
            Files.deleteIfExists(old);
            context.report(Finding.info("backup-pruned", "an older backup was deleted")
                    .seen(old.toString())
                    .fix("raise --keep to hold more"));
        } catch (IOException e) {
            throw new Failure(Finding.error("backup-file", "the backup was written, but an old one cannot be deleted")
                    .seen(FileError.describe(e))
                    .fix("delete it yourself"));
        }
    }

    private void take(Site site, Path file, ActionContext context) throws InterruptedException {
        Taking taking = new Taking(site, context);
        List<Donor> donors = Donor.chosen(site, taking.donors());
        try (Destination destination = Destination.of(file);
                FileChannel draft = destination.newDraft();
                FileChannel plain = age.encrypts() ? Destination.nameless(scratch) : draft) {
            Contents contents = taking.fill(file.toString(), plain, donors);
            if (age.encrypts()) {
                age.encrypt(plain, draft);
            }
            Optional<Path> earlier = destination.publish();
            context.report(Finding.info(
                            "backup-written",
                            file + " holds the cluster's data and keys, and was read back"
                                    + (age.encrypts() ? " before it was encrypted" : ""))
                    .seen(contents.summary() + "\n" + draft.size() + " bytes"
                            + contents.ownKeys().values().stream()
                                    .distinct()
                                    .map(path -> "\nwith your " + path)
                                    .collect(Collectors.joining())
                            + earlier.map(kept -> "\nthe backup that had this name is now " + kept)
                                    .orElse(""))
                    .fix("keep a copy away from the cluster, and "
                            + (age.encrypts()
                                    ? "do not lose the private key"
                                    : "guard it like the keys that it holds")));
        } catch (IOException e) {
            throw Destination.unwritable(e);
        }
    }
}
