package provision.stages;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import provision.components.Tools;
import provision.plan.Change;
import provision.plan.Resource;
import provision.plan.Site;
import provision.plan.Step;
import provision.testing.Recorded;
import provision.testing.Sites;

class PrepareStageTest {
    private static List<Change> changes(Resource resource, Recorded answers) {
        return resource.compare(answers.to(resource.probes()));
    }

    private static List<String> resources(Sites sites) {
        Site site = sites.build();
        return new PrepareStage()
                .describe(site, site.targeted().get(0)).steps().stream()
                        .flatMap(step -> ((Step.Converge) step).resources().stream())
                        .map(Resource::name)
                        .toList();
    }

    @Test
    void selinuxIsSetNowAndForTheNextBootAndThenLeftAlone() {
        Recorded host = Recorded.answers()
                .present("selinux.sh", "now Enforcing\nboot enforcing")
                .file("/etc/selinux/config", "# SELINUX= can be\nSELINUX=enforcing\nSELINUXTYPE=targeted\n");

        assertThat(changes(new SelinuxMode("permissive"), host))
                .satisfiesExactly(
                        file -> assertThat(file.diff())
                                .contains(" # SELINUX= can be\n-SELINUX=enforcing\n+SELINUX=permissive\n SELINUXTYPE"),
                        now -> assertThat(now.description()).isEqualTo("make SELinux permissive"));
        assertThat(changes(new SelinuxMode("disabled"), host.present("selinux.sh", "now Permissive\nboot disabled")))
                .isEmpty();
        assertThat(changes(new SelinuxMode("permissive"), host.absent("selinux.sh")))
                .isEmpty();
    }

    @Test
    void onlyMissingToolsAreInstalledByTheirFamilysNames() {
        Site site = Sites.of(1, 1).build();
        Packages packages =
                new Packages("dnf", Tools.needed(site, site.targeted().get(0)));

        assertThat(changes(packages, Recorded.answers().present("missing-tools.sh", "ip\nmount\numount\n")))
                .extracting(Change::description)
                .containsExactly("install iproute, util-linux with dnf");
        assertThat(changes(packages, Recorded.answers().present("missing-tools.sh", "")))
                .isEmpty();
    }

    @Test
    void linksAreGuardedOnlyWhereSomethingWouldTouchThem() {
        assertThat(resources(Sites.of(1, 1).facts("node1", "networkmanager yes")))
                .contains(
                        "vxlan",
                        "/etc/systemd/network/10-provision-flannel.link",
                        "/etc/NetworkManager/conf.d/zz-provision.conf");
        assertThat(resources(Sites.of(1, 1).with("kube_network_plugin: routes")))
                .noneMatch(name -> name.matches(".*(vxlan|flannel|NetworkManager|firewall|SELinux|tools).*"));
    }
}
