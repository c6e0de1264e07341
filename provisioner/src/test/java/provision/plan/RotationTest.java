package provision.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import provision.cluster.Role;
import provision.diagnostic.Finding;
import provision.diagnostic.Secret;
import provision.host.FileState;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.kube.Layout;
import provision.pki.Authority;
import provision.pki.Identity;
import provision.pki.Tokens;
import provision.ssh.Output;
import provision.testing.Sites;

class RotationTest {
    private static final Site SITE = Sites.of(3, 3).after(Sites.of(3, 3)).build();

    private static Rotation begun(Rotation.Kind kind) {
        return Rotation.begin(kind, SITE.trust(), Sites.CLOCK);
    }

    private static Observations holding(Map<String, Secret> files, Machine host) {
        Map<Script, Output> outputs = new HashMap<>();
        Ownership.probes(host.node()).forEach(probe -> outputs.put(probe.script(), new Output(66, "", "")));
        outputs.put(Probe.exists(Layout.certificate("apiserver")).script(), new Output(0, "", ""));
        files.forEach((path, content) -> outputs.put(
                FileState.withContent(path).script(),
                new Output(
                        0,
                        "600 0 - "
                                + Base64.getEncoder()
                                        .encodeToString(content.reveal().getBytes(StandardCharsets.UTF_8)),
                        "")));
        return new Observations(outputs);
    }

    private static Ownership judge(List<Map<String, Secret>> hosts) {
        List<Machine> machines = SITE.with(Role.CONTROL_PLANE);
        return Ownership.judge(machines, host -> holding(hosts.get(machines.indexOf(host)), host), true, Sites.CLOCK);
    }

    private static Map<String, Secret> with(Trust keys, Rotation record) {
        Map<String, Secret> files = keys.files();
        files.put(Rotation.PATH, record.file().content());
        return files;
    }

    @ParameterizedTest
    @EnumSource(Rotation.Kind.class)
    void hostsThatAKillLeftBetweenTwoPhasesGoOnToTheLaterOne(Rotation.Kind kind) {
        Rotation rotation = begun(kind);
        Trust before = SITE.trust();
        for (Rotation.Phase phase : Rotation.Phase.values()) {
            Rotation now = rotation.at(phase);
            for (String written : before.files().keySet()) {
                Map<String, Secret> half = with(before, now);
                half.put(written, now.trust().files().get(written));

                Ownership ownership = judge(List.of(before.files(), half, with(now.trust(), now)));

                assertThat(ownership.findings()).isEmpty();
                assertThat(ownership.trust().files()).isEqualTo(now.trust().files());
                assertThat(ownership.trust().verifiers()).isEqualTo(now.trust().verifiers());
            }
            before = now.trust();
        }
        assertThat(before.files())
                .isEqualTo(rotation.to().files())
                .isNotEqualTo(SITE.trust().files());
    }

    @Test
    void aHostThatWasAwayCannotBringTheOldKeysBack() {
        Rotation rotation = begun(Rotation.Kind.CA);

        Ownership ownership =
                judge(List.of(rotation.to().files(), rotation.to().files(), with(rotation.trust(), rotation)));

        assertThat(ownership.findings()).extracting(Finding::id).containsExactly("cluster-keys");
    }

    @Test
    void theOldKeyWritesUntilEveryApiserverReadsTheNewOne() {
        Rotation rotation = begun(Rotation.Kind.ENCRYPTION);
        String fresh = Rotation.encryption(rotation.to()).keyNames().get(0);

        assertThat(Stream.of(Rotation.Phase.values())
                        .map(phase ->
                                Rotation.encryption(rotation.at(phase).trust()).keyNames()))
                .containsExactly(List.of("secretbox:key1", fresh), List.of(fresh, "secretbox:key1"), List.of(fresh));
    }

    @Test
    void aClientOfTheOldAuthorityAcceptsNewServersOnlyUntilItIsDropped() {
        Rotation rotation = begun(Rotation.Kind.CA);
        String leaf = rotation.to()
                .cluster()
                .issue(new Identity("server", List.of(), List.of("server"), true, false), Sites.CLOCK)
                .certificate();
        String bridge =
                rotation.at(Rotation.Phase.USE).trust().cluster().chain(leaf).substring(leaf.length());

        assertThat(Authority.signed(bridge, leaf)).isTrue();
        assertThat(Authority.signed(SITE.trust().cluster().certificate(), bridge))
                .isTrue();
        assertThat(rotation.at(Rotation.Phase.DROP).trust().cluster().chain(leaf + bridge))
                .isEqualTo(leaf);
    }

    @Test
    void aTokenIsKnownByItsHeaderAlone() {
        Rotation rotation = begun(Rotation.Kind.SERVICE_ACCOUNT);
        String start = Tokens.resigned(new Secret("a.eyJ9.c"), rotation.from().signingKey())
                .reveal()
                .substring(0, 96);

        assertThat(Tokens.names(start, Tokens.keyId(rotation.from().signingKey())))
                .isTrue();
        assertThat(Tokens.names(start, Tokens.keyId(rotation.to().signingKey())))
                .isFalse();
    }
}
