package provision.stages;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import provision.components.node.Containerd;
import provision.plan.Change;
import provision.plan.Resource;
import provision.plan.Site;
import provision.plan.Step;
import provision.plan.TextFile;
import provision.testing.Recorded;
import provision.testing.Sites;

class PrepareStageTest {
    private static List<Change> changes(Resource resource, Recorded answers) {
        return resource.compare(answers.to(resource.probes()));
    }

    private static List<String> resources(Sites sites) {
        Site site = sites.build();
        return PrepareStage.STAGE.describe(site, site.targeted().get(0)).steps().stream()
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
        Site site = Sites.of(1, 1).facts("node1", "packager dnf").build();
        Resource packages = Packages.ofTools(site, site.targeted().get(0));

        assertThat(changes(packages, Recorded.answers().present("missing-tools.sh", "ip\nmount\numount\n")))
                .extracting(Change::description)
                .containsExactly("install iproute, util-linux with dnf");
        assertThat(changes(packages, Recorded.answers().present("missing-tools.sh", "")))
                .isEmpty();
    }

    @Test
    void theRunningKernelsModulesAreInstalledOnce() {
        Site site = Sites.of(1, 1)
                .facts("node1", "packager dnf\nkernel 6.12.0-55.el10.x86_64")
                .build();
        Resource packages = Packages.ofModules(site, site.targeted().get(0));
        String bare = "overlay loadable\nbr_netfilter missing x\nnft_compat missing x\n";

        assertThat(changes(packages, Recorded.answers().present("modules.sh", bare)))
                .extracting(Change::description)
                .containsExactly("install kernel-modules-extra-6.12.0-55.el10.x86_64 with dnf");
        assertThat(changes(packages, Recorded.answers().present("modules.sh", "tree missing\n" + bare)))
                .isEmpty();
    }

    @Test
    void aRunningNodeGetsTheSysctlUnitOnlyOnceItNeedsIt() {
        Resource fresh = new SysctlsAtBoot(Sites.of(1, 1).build().targeted().get(0));
        Resource running = new SysctlsAtBoot(Sites.of(1, 1)
                .facts("node1", "served kubelet")
                .build()
                .targeted()
                .get(0));
        Recorded host = Recorded.answers().elseAbsent().present("sysctls.sh", "");

        assertThat(changes(fresh, host))
                .extracting(Change::description)
                .containsExactly("create /etc/systemd/system/provision-sysctl.service", "enable provision-sysctl");
        assertThat(changes(running, host)).isEmpty();
        assertThat(changes(running, host.present("sysctls.sh", "last /etc/ufw/sysctl.conf:8:net/ipv4/ip_forward=0")))
                .hasSize(2);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            unrelated 1                     | preinstall_selinux_state: permissive | false
            unrelated 1                     | preinstall_selinux_state: enforcing  | true
            served containerd;confining yes | preinstall_selinux_state: enforcing  | true
            served containerd               | preinstall_selinux_state: enforcing  | false
            served containerd               | containerd_enable_selinux: true      | true
            """)
    void podsAreConfinedOnANewNodeOrWhenAskedFor(String facts, String variable, boolean confined) {
        Site site = Sites.of(1, 1)
                .facts("node1", facts.replace(';', '\n'))
                .with(variable)
                .build();
        String config = ((TextFile)
                        Containerd.configuration(site, site.targeted().get(0)).get(1))
                .content()
                .reveal();

        assertThat(config.contains("disable_apparmor = false\nenable_selinux = true\n"))
                .as(config)
                .isEqualTo(confined);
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
