package provision.stages;

import java.util.ArrayList;
import java.util.List;
import provision.components.node.Containerd;
import provision.diagnostic.Secret;
import provision.host.FileState;
import provision.host.Script;
import provision.plan.BinaryFile;
import provision.plan.Machine;
import provision.plan.Resource;
import provision.plan.Site;
import provision.plan.TextFile;
import provision.ssh.ShellWords;

/** Lets root type kubectl, etcdctl, crictl and ctr on a host. What the user has put in these places stays. */
final class OperatorTools {
    private static final String CRICTL = "crictl";

    /** Root's PATH has it before /usr/local/bin, in a login shell or not. */
    private static final String FRONT = "/usr/local/sbin";

    private static final String MARK = "# Written by provision, which undoes edits.";

    private OperatorTools() {}

    static List<Resource> on(Site site, Machine host) {
        List<Resource> resources = new ArrayList<>();
        List<String> programs = new ArrayList<>(site.binaries(host));
        if (host.node().runsPods()) {
            resources.add(unlessUsers(
                    TextFile.of("/etc/crictl.yaml", MARK + "\nruntime-endpoint: unix://" + Containerd.SOCKET + "\n")));
            if (site.binary(CRICTL, host).isPresent()) {
                BinaryFile file = BinaryFile.of(site, host, CRICTL);
                boolean asked = file.own() || site.cluster().versions().containsKey("crictl_version");
                resources.add(file.adjusted(changes -> changes.stream()
                        .filter(change -> asked || change.creates())
                        .toList()));
                programs.add(CRICTL);
            }
        }
        String folder = host.node().binDir();
        programs.retainAll(
                List.of("/usr/local/bin", "/usr/bin", "/usr/sbin").contains(folder)
                        ? List.of("kubectl", "etcdctl")
                        : List.of("kubectl", "etcdctl", "ctr", CRICTL));
        if (!folder.equals(FRONT) && !host.facts().readOnlyUsr()) {
            for (String program : programs) {
                String text = "#!/bin/sh\nprogram=" + ShellWords.quote(host.binary(program)) + "\n"
                        + Script.source("tool-defaults").replaceFirst("#!.*\n", "");
                resources.add(unlessUsers(new TextFile(FRONT + "/" + program, "755", new Secret(text), true)));
            }
        }
        // The cluster does not depend on them.
        return resources.stream().map(Resource::withoutDrift).toList();
    }

    private static Resource unlessUsers(TextFile file) {
        return Resource.of(
                file.name(),
                FileState.withContent(file.name()),
                held -> held.filter(other -> !other.content().reveal().contains(MARK))
                                .isPresent()
                        ? List.of()
                        : file.against(held));
    }
}
