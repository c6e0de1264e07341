package provision.ssh;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;
import provision.diagnostic.Secret;

class RouterTest {
    private static final Origin LINE = new Origin("hosts.yaml", 4, "ansible_ssh_common_args");

    private final List<Finding> remarks = new ArrayList<>();

    @Test
    void inventoryVariablesBeatArgumentsAndTheFirstArgumentWins() {
        Hop bare = route(target("Web", null, List.of(), "-oPort=2200", "-p", "1", "-o", "user ann"))
                .get(0);
        Hop set = route(target("web", "bob", List.of(), "-l", "ann")).get(0);

        assertThat(bare.knownAs()).isEqualTo("[web]:2200");
        assertThat(bare.credentials().user()).isEqualTo("ann");
        assertThat(set.credentials().user()).isEqualTo("bob");
    }

    @Test
    void expandsPaths() {
        Hop hop = route(target("web", "bob", List.of(), "-i~/%r@%h", "-o", "UserKnownHostsFile=\"~/a b\" /c"))
                .get(0);

        assertThat(hop.credentials().keyFiles()).containsExactly(Path.of("/key/web"), Path.of("/home/me/bob@web"));
        assertThat(hop.trust().files()).startsWith(Path.of("/home/me/a b"), Path.of("/c"));
    }

    @Test
    void jumpHostsShareTheKeyButNotThePassword() {
        List<Hop> hops = route(target("web", "bob", List.of(), "-J", "ann@one:2200,[::1]"));

        assertThat(hops).extracting(Hop::endpoint).containsExactly("one:2200", "[::1]:22", "web:22");
        assertThat(hops).extracting(hop -> hop.credentials().user()).containsExactly("ann", "me", "bob");
        assertThat(hops.get(0).credentials().keyFiles()).containsExactly(Path.of("/key/web"));
        assertThat(hops.get(0).credentials().password()).isNull();
    }

    @Test
    void readsTheUsualProxyCommand() {
        Hop jump = route(target("web", null, List.of(), "-o", "ProxyCommand=ssh -qW %h:%p ann@gate -p 2200 -i '/a b'"))
                .get(0);

        assertThat(jump.endpoint()).isEqualTo("gate:2200");
        assertThat(jump.credentials().keyFiles()).containsExactly(Path.of("/a b"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"nc -x socks %h %p", "ssh -W other:22 gate", "ssh -b ::1 -W %h:%p gate", "ssh -W %h:%p $GATE"})
    void anyOtherProxyCommandIsKeptToBeRun(String command) {
        assertThat(route(target("web", null, List.of(), "-oProxyCommand=" + command)))
                .extracting(hop -> hop.command().reveal())
                .containsExactly(command.replace("%h", "web").replace("%p", "22"));
    }

    @Test
    void aRouteEndsAtWhatAnAliasStandsFor() {
        Route route = Route.of(route(target("web.prod", "bob", List.of(), "-oHostName=203.0.113.5")));

        assertThat(route.address()).isEqualTo("203.0.113.5");
        assertThat(route.direct()).isTrue();
    }

    @Test
    void aRoutesLoginLendsTheKeyToJumpHostsAndShowsNoPassword() {
        Route jumping = Route.of(route(target("web", "bob", List.of(), "-J", "ann@gate:2200")));
        Route relayed = Route.of(route(target("web", "bob", List.of(), "-oProxyCommand=sshpass -p hunter2 relay")));

        assertThat(jumping.direct()).isFalse();
        assertThat(jumping.login())
                .contains("ProxyCommand=ssh -W web:22 -o ProxyCommand=none -p 2200 -i /key/web ann@gate")
                .endsWith("bob@web");
        assertThat(relayed.direct()).isFalse();
        assertThat(relayed.login().toString()).doesNotContain("hunter2");
    }

    @Test
    void aNameNeverBecomesShellSyntax() {
        assertThatThrownBy(() -> route(target("web", "$(id)", List.of(), "-oProxyCommand=relay %r")))
                .hasMessageContaining("ssh-option");
    }

    @Test
    void aBastionThatIsAlsoNamedInArgumentsIsPassedOnce() {
        List<SshTarget> bastion = List.of(target("gate", "ann", List.of(), "-J", "gate"));

        assertThat(route(target("web", null, bastion))).extracting(Hop::address).containsExactly("gate", "web");
        assertThat(route(target("web", null, bastion, "-J", "gate")))
                .extracting(hop -> hop.credentials().user())
                .containsExactly("ann", "me");
        assertThat(route(target("web", null, bastion, "-oProxyJump=none"))).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-oProxyCommand=nc %z",
                "-Fmissing.cfg",
                "-b10.0.0.1",
                "-oBindAddress=x",
                "-oProxyJmp=gate",
                "-oPort=many",
                "-p70000",
                "-oStrictHostKeyChecking=maybe",
                "-Ja,,b",
                "-o",
                "stray"
            })
    void refusesWhatItCannotFollow(String argument) {
        assertThatThrownBy(() -> route(target("web", null, List.of(), argument)))
                .isInstanceOfSatisfying(
                        Failure.class,
                        failure -> assertThat(failure.findings())
                                .singleElement()
                                .extracting(Finding::id, Finding::from)
                                .containsExactly("ssh-option", LINE));
    }

    @Test
    void aQuoteThatIsNeverClosedIsRefused() {
        assertThatThrownBy(() -> route(target("node", null, List.of(), "-oUserKnownHostsFile=/o'brien/hosts")))
                .hasMessageStartingWith("ssh-option");
    }

    @Test
    void warnsOnlyOfWhatMatters() {
        route(target("web", null, List.of(), "-C", "-oControlMaster=auto", "-oHostKeyAlgorithms=+ssh-rsa"));
        assertThat(remarks).isEmpty();

        route(target("web", null, List.of(), "-oStrictHostKeyChecking=no", "-oCiphers=aes256-ctr"));
        assertThat(remarks).extracting(Finding::id).containsExactly("ssh-option-ignored", "ssh-host-key-unchecked");
    }

    private List<Hop> route(SshTarget target) {
        SshOptions options = new SshOptions(null, false, null, Path.of("/home/me"), Map.of("USER", "me"), line -> {});
        return new Router(options, new SshConfig(options, Path.of("/dev/null")), target, remarks::add).route();
    }

    private static SshTarget target(String address, String user, List<SshTarget> jumps, String... arguments) {
        return new SshTarget(
                address,
                address,
                null,
                user,
                new Secret("sesame"),
                Path.of("/key", address),
                true,
                null,
                List.of(arguments),
                jumps,
                Map.of(LINE.variable(), LINE));
    }
}
