package provision.e2e;

import java.util.List;
import org.testcontainers.utility.MountableFile;

/** Installs Debian's packages from {@code lab/debs} on hosts, which have no network. */
final class LabPackages {
    private LabPackages() {}

    static void install(LabHost host, String name) {
        String repository = Completed.run(List.of(Lab.ROOT.resolve("lab/debs").toString()))
                .output()
                .strip();
        host.container().copyFileToContainer(MountableFile.forHostPath(repository), "/srv/debs");
        host.run("""
                rm -f /etc/apt/sources.list.d/*
                echo 'deb [trusted=yes] file:/srv/debs ./' >/etc/apt/sources.list
                apt-get -q update
                DEBIAN_FRONTEND=noninteractive apt-get -qy -o Dpkg::Options::=--force-unsafe-io install --no-install-recommends \
                """ + name);
    }
}
