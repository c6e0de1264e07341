package provision.upgrade;

import java.util.ArrayList;
import java.util.List;
import provision.checks.ReleaseInUse;
import provision.checks.VersionChange;
import provision.host.Fields;
import provision.host.FileState;
import provision.host.Probe;
import provision.host.Script;
import provision.plan.Change;

/**
 * The hosts' note that an upgrade has its backup and has not ended. It is what lets the next run accept a service
 * that is down, and finish when every binary is in place already.
 */
final class Unfinished {
    private Unfinished() {}

    /** Where the backup was put. */
    static Probe<String> probe() {
        return FileState.withContent(VersionChange.UNFINISHED_UPGRADE)
                .map(state -> Fields.parse(state.content().reveal(), ' ').one("backup"));
    }

    /** The goals keep a run that goes on from choosing other versions than the one that began. */
    static Change begin(String backup, List<ReleaseInUse> goals) {
        List<String> arguments = new ArrayList<>(List.of(VersionChange.UNFINISHED_UPGRADE, backup));
        goals.stream()
                .filter(ReleaseInUse::downloaded)
                .forEach(goal -> arguments.add(goal.release().name() + " " + goal.version()));
        return Change.of("note that an upgrade has begun", Script.of("upgrade-begin", arguments));
    }

    static Change end() {
        return Change.of(
                "remove what the upgrade kept on the host",
                Script.of("upgrade-end", VersionChange.UNFINISHED_UPGRADE, Staging.FOLDER));
    }
}
