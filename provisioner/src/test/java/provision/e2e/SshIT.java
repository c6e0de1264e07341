package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static provision.e2e.SshOperator.PASSWORD;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import provision.diagnostic.Finding;
import provision.e2e.SshOperator.Target;
import provision.ssh.Connector;
import provision.ssh.Shell;

/** Reaching a host and logging in, with each fault planted in real OpenSSH. */
class SshIT {
    private static Lab lab;
    private static LabHost host;

    @TempDir
    Path home;

    private SshOperator me;

    @BeforeAll
    static void startHosts() {
        lab = Lab.start(2);
        host = lab.host("node1");
        SshOperator.addUser(host, "free", "free ALL=(ALL) NOPASSWD: ALL");
    }

    @BeforeEach
    void sitDown() throws IOException {
        me = new SshOperator(lab, home);
    }

    @AfterEach
    void disconnect() {
        me.close();
    }

    @AfterAll
    static void removeHosts() {
        lab.close();
    }

    @Test
    void namesWhyAHostIsNotReached() {
        host.run("""
                nft add table ip planted
                nft add chain ip planted in '{ type filter hook input priority 0; }'
                nft add rule ip planted in tcp dport 2001 drop
                nft add rule ip planted in tcp dport 2002 reject with icmp type host-unreachable""");

        // An empty label fails in the resolver, without a query.
        me.fails(new Target("no..name"), "ssh-name-unresolved", "no..name");
        me.fails(me.target().port(2000), "ssh-refused", host.address() + ":2000");
        me.fails(me.target().port(2001).arguments("-o", "ConnectTimeout=1"), "ssh-timeout", "within 1 s");
        me.fails(me.target().port(2002), "ssh-unreachable", "No route to host");
    }

    @Test
    void namesWhatAnswersInsteadOfSshd() {
        me.fails(listener(2010, "echo 220 mail ready; sleep 0.2"), "ssh-not-ssh", "220 mail ready");
        me.fails(listener(2011, "sleep 9").arguments("-oConnectTimeout=1"), "ssh-timeout", "no SSH greeting");
        me.fails(listener(2012, "true"), "ssh-closed", ":2012");
    }

    @Test
    void namesTheAlgorithmsOfBothSides() {
        Finding finding = me.fails(me.sshd(2020, "Ciphers=3des-cbc"), "ssh-algorithm", "offers 3des-cbc", "aes128-gcm");

        assertThat(finding.fix()).contains("Ciphers");
    }

    @Test
    void talksToOldAndToNarrowServers() throws IOException {
        host.run("ssh-keygen -q -N '' -t rsa -b 2048 -f /run/rsa");
        Path rsa = me.authorize(me.newKey("rsa", "-t", "rsa", "-b", "2048", "-N", ""));
        me.acceptNewHostKeys = true;

        me.shell(me.sshd(2021, "Ciphers=chacha20-poly1305@openssh.com", "KexAlgorithms=ecdh-sha2-nistp384"));
        me.shell(me.sshd(
                        2022,
                        "HostKey=/run/rsa",
                        "HostKeyAlgorithms=ssh-rsa",
                        "KexAlgorithms=curve25519-sha256@libssh.org",
                        "Ciphers=aes256-ctr")
                .key(rsa));
    }

    @Test
    void aPasswordIsNoUseWhereOnlyKeysAreOffered() {
        Target target = me.sshd(2030, "PasswordAuthentication=no", "GSSAPIAuthentication=yes");

        Finding finding = me.fails(
                target.key(null).password(PASSWORD), "ssh-auth-method", "offers publickey, gssapi", "a password");

        assertThat(finding.message()).isEqualTo("sshd accepts no passwords, and the inventory gives only a password");
        assertThat(finding.fix()).contains("ansible_ssh_private_key_file", "PasswordAuthentication yes");
        assertThat(finding.from().variable()).isEqualTo("ansible_password");
        me.fails(me.sshd(2031, "PubkeyAuthentication=no"), "ssh-auth-method", "offers password", "a key");
        me.fails(me.target().key(null), "ssh-auth-method", "no key and no password");
    }

    @Test
    void logsInWithPasswords() {
        Target plain = me.target().user("free").key(null);
        Target interactive = me.sshd(2032, "PasswordAuthentication=no", "KbdInteractiveAuthentication=yes")
                .user("free")
                .key(null);
        Target both = me.sshd(2033, "AuthenticationMethods=publickey,password").user("free");

        me.shell(plain.password(PASSWORD));
        me.shell(interactive.password(PASSWORD));
        me.fails(both, "ssh-auth-method", "offers password");
        me.shell(both.password(PASSWORD));
        me.fails(plain.password("wrong"), "ssh-password-rejected", "password");
    }

    @Test
    void namesTheKeysThatWereRejected() {
        Path key = me.newKey("stranger", "-t", "rsa", "-b", "2048", "-N", "");
        String fingerprint = Completed.run(List.of("ssh-keygen", "-lf", key.toString()))
                .output()
                .split(" ")[1];

        me.fails(me.sshd(2034, "LogLevel=VERBOSE").key(key), "ssh-key-rejected", key.toString(), fingerprint);

        assertThat(host.run("grep -c 'Failed publickey' /run/sshd-2034.log")).isEqualTo("1");
    }

    @Test
    void namesAKeyFileThatIsNoKey() throws IOException {
        me.fails(me.target().key(home.resolve("gone")), "ssh-key-file", "gone: no such file");
        me.fails(me.target().key(Path.of(lab.key() + ".pub")), "ssh-key-file", "key.pub");
        me.fails(me.target().key(Files.writeString(home.resolve("junk"), "junk")), "ssh-key-file", "junk");
    }

    @Test
    void asksOnceForAPassphrase() throws IOException {
        Path key = me.authorize(me.newKey("locked", "-t", "ed25519", "-a", "2", "-N", "sesame"));
        Target target = me.target().key(key);

        me.fails(target, "ssh-key-passphrase", "no terminal");
        me.answer = "wrong";
        me.fails(target, "ssh-key-passphrase", "could not be decrypted");
        me.answer = "sesame";
        me.questions.clear();

        assertThat(me.connect(List.of(target, target, target)).shells()).hasSize(3);
        assertThat(me.questions).hasSize(1);
    }

    @Test
    void readsEveryKeyFormat() throws IOException {
        me.answer = "sesame";
        List<String> formats = List.of(
                "-t rsa -b 2048 -m PEM",
                "-t ecdsa -m PKCS8",
                "-t ecdsa -m PEM",
                "-t ed25519 -a 2 -Z chacha20-poly1305@openssh.com");
        for (String format : formats) {
            for (String passphrase : List.of("", "sesame")) {
                String[] options = Stream.concat(Stream.of(format.split(" ")), Stream.of("-N", passphrase))
                        .toArray(String[]::new);
                me.shell(me.target().key(me.authorize(me.newKey(formats.indexOf(format) + passphrase, options))));
            }
        }
    }

    @Test
    void findsTheDefaultKeyAndUnlocksNoneThatIsNotNeeded() throws IOException {
        Files.createDirectory(home.resolve(".ssh"));
        me.newKey(".ssh/id_ed25519", "-t", "ed25519", "-a", "2", "-N", "sesame");
        me.authorize(me.newKey(".ssh/id_ecdsa", "-t", "ecdsa", "-N", ""));
        me.answer = "sesame";

        me.shell(me.target().key(null));

        assertThat(me.questions).isEmpty();
    }

    @Test
    void usesAnAgentAndSaysWhenItHoldsTooMany() throws IOException {
        String socket = home.resolve("agent").toString();
        Process agent = new ProcessBuilder("ssh-agent", "-D", "-a", socket).start();
        try {
            List<String> add = new ArrayList<>(List.of("env", "SSH_AUTH_SOCK=" + socket, "ssh-add"));
            for (int i = 0; i < 7; i++) {
                add.add(me.newKey("spare" + i, "-t", "ed25519", "-N", "").toString());
            }
            add.add(lab.key().toString());
            Await.until("the agent takes keys", () -> Completed.run(add).output());
            me.environment.put("SSH_AUTH_SOCK", socket);

            me.fails(me.target().key(null), "ssh-too-many-keys", "2 of 8 keys untried");
            me.shell(me.sshd(2035, "MaxAuthTries=20").key(null));
            me.shell(me.target().key(Path.of(lab.key() + ".pub")));
            me.shell(me.target().user("free").key(null).password(PASSWORD));
        } finally {
            agent.destroy();
        }
    }

    @Test
    void acceptsCertificatesOfUsersAndHosts() throws IOException {
        Path key = me.newKey("certified", "-t", "rsa", "-b", "2048", "-N", "");
        Path authority = me.newKey("ca", "-t", "ed25519", "-N", "");
        Completed.run(List.of("ssh-keygen", "-s", authority.toString(), "-I", "me", "-n", "root", key + ".pub"))
                .output();
        host.write("/etc/ssh/users.pub", Files.readString(Path.of(authority + ".pub")));
        String hostAuthority = host.run("""
                cd /run; ssh-keygen -q -N '' -t ed25519 -f ca; cp /etc/ssh/ssh_host_ecdsa_key.pub host.pub
                ssh-keygen -q -s ca -h -I host -n %s host.pub; cat ca.pub""".formatted(host.address()));
        Files.writeString(me.knownHosts, "@cert-authority * " + hostAuthority);
        Target target = me.sshd(2036, "TrustedUserCAKeys=/etc/ssh/users.pub", "HostCertificate=/run/host-cert.pub");

        me.shell(target.key(key));
        me.fails(target.arguments("-oHostKeyAlias=another"), "ssh-host-key-unknown", "another");
    }

    @Test
    void confirmsAllNewHostKeysInOneQuestion() throws IOException {
        String fingerprint = host.run("ssh-keygen -lf /etc/ssh/ssh_host_ed25519_key.pub | cut -d ' ' -f 2");
        List<Target> both = List.of(me.target(), new Target(lab.host("node2").address()).key(lab.key()));
        Files.writeString(me.knownHosts, "# no line break");

        assertThat(me.fails(me.target(), "ssh-host-key-unknown", fingerprint).fix())
                .contains("--accept-new-host-keys");
        me.answer = "no";
        me.fails(me.target(), "ssh-host-key-unknown", fingerprint);
        assertThat(me.knownHosts).hasContent("# no line break");
        me.answer = "yes";
        me.questions.clear();

        assertThat(me.connect(both).shells()).hasSize(2);
        assertThat(me.questions)
                .singleElement()
                .asString()
                .contains(fingerprint, lab.host("node2").address());
        assertThat(Files.readAllLines(me.knownHosts)).hasSize(3).contains(host.knownHostsLine());
    }

    @Test
    void aChangedOrRevokedKeyGetsNoCredential() throws IOException {
        Target target = me.sshd(2040, "LogLevel=DEBUG1").password(PASSWORD);
        String name = "[" + host.address() + "]:2040";
        String other = lab.host("node2").knownHostsLine().split(" ", 2)[1];
        String own = host.knownHostsLine().split(" ", 2)[1];
        me.acceptNewHostKeys = true;

        Files.writeString(me.knownHosts, "# rebuilt\n" + name + " " + other + "\n");
        Finding changed =
                me.fails(target, "ssh-host-key-changed", "offers ssh-ed25519 SHA256:", me.knownHosts + ":2 has");
        assertThat(changed.fix()).contains("ssh-keygen -R '" + name + "' -f " + me.knownHosts);
        assertThat(me.connect(List.of(target.arguments("-oStrictHostKeyChecking=no")))
                        .findings())
                .extracting(Finding::id)
                .containsExactly("ssh-host-key-unchecked", "ssh-host-key-changed");
        Files.writeString(me.knownHosts, name + " " + own + "\n@revoked * " + own + "\n");
        assertThat(me.fails(target.arguments(), "ssh-host-key-revoked", "SHA256:")
                        .from()
                        .line())
                .isEqualTo(2);

        assertThat(host.run("cat /run/sshd-2040.log")).contains("KEXINIT").doesNotContain("userauth-request");
    }

    @Test
    void namesAKnownHostsFileThatCannotBeUsed() throws IOException {
        me.acceptNewHostKeys = true;
        Files.delete(me.knownHosts);
        Files.createSymbolicLink(me.knownHosts, home.resolve("gone/file"));

        Connector.Connections unsaved = me.connect(List.of(me.target()));

        assertThat(unsaved.shells()).hasSize(1);
        assertThat(unsaved.findings()).extracting(Finding::id).containsExactly("ssh-known-hosts");
        Files.createDirectories(home.resolve("gone/file"));
        me.fails(me.target(), "ssh-known-hosts", "Is a directory");
    }

    @Test
    void oneKnownKeyTypeIsEnough() throws IOException {
        Files.writeString(me.knownHosts, host.address() + " " + host.run("cat /etc/ssh/ssh_host_ecdsa_key.pub"));

        me.shell(me.target());
    }

    @Test
    void goesThroughJumpHostsAndNamesTheHopThatFails() {
        String jump = "free@" + host.address();
        Target inner = new Target(lab.host("node2").address()).key(lab.key());

        assertThat(me.shell(inner.arguments("-J", jump + "," + jump))
                        .run("hostname", Duration.ofSeconds(9))
                        .stdout())
                .isEqualTo("node2\n");
        me.shell(inner.arguments("-o", "ProxyCommand=ssh -W %h:%p -q " + jump));
        assertThat(me.fails(inner.arguments("-J", jump + ":2050"), "ssh-refused", "hop 1 of 2")
                        .message())
                .startsWith("jump host " + host.address() + ":2050");
        me.fails(inner.arguments().through(me.sshd(2051, "AllowTcpForwarding=no")), "ssh-jump-forwarding", ":2051");
        me.fails(inner.through(me.target()).port(2052), "ssh-refused", ":2052", "through " + host.address());
        me.fails(new Target("no..name").key(lab.key()).through(me.target()), "ssh-name-unresolved", "no..name");
    }

    @Test
    void followsSshConfigThroughJumpHostsWithTheirOwnSettings() throws IOException {
        me.sshd(2060, "LogLevel=VERBOSE");
        me.authorize(me.newKey("root-key", "-t", "ed25519", "-N", ""));
        me.configure("""
                Host Inner
                  HostName %2$s
                  User ops
                  ProxyJump middle
                Host middle
                  User free
                  ProxyCommand ssh -W %%h:%%p outer
                Host outer
                  User root
                  Port 2060
                  IdentityFile ~/%%r-key
                Match originalhost middle,outer
                  HostName %1$s
                Host * !outer
                  IdentityFile ~/missing
                  IdentityFile %3$s
                """.formatted(host.address(), lab.host("node2").address(), lab.key()));

        assertThat(me.shell(new Target("Inner").user(null))
                        .run("echo $SUDO_USER@$(hostname)", Duration.ofSeconds(9))
                        .stdout())
                .isEqualTo("ops@node2\n");
        assertThat(host.run("cat /run/sshd-2060.log"))
                .contains("Accepted publickey for root")
                .doesNotContain("Failed");
    }

    @Test
    void takesKubespraysProxyCommandAndWarnsOnEveryRun() {
        Target inner = new Target(lab.host("node2").address())
                .key(lab.key())
                .arguments(
                        "-o",
                        "ProxyCommand=ssh -F /dev/null -o ControlMaster=no -o StrictHostKeyChecking=no"
                                + " -o UserKnownHostsFile=/dev/null -W %h:%p -p 22 free@" + host.address() + " -i "
                                + lab.key() + " ");

        for (int run = 0; run < 2; run++) {
            Connector.Connections connections = me.connect(List.of(inner));

            assertThat(connections.shells()).hasSize(1);
            assertThat(connections.findings()).extracting(Finding::id).containsExactly("ssh-host-key-unchecked");
        }
    }

    @Test
    void runsAnyOtherProxyCommandAndNamesItsFailure() {
        // The shell's own TCP client stands in for nc; the name is one that only the command can reach.
        String relay = "ProxyCommand=bash -c 'exec 3<>/dev/tcp/" + host.address() + "/%p; cat <&3 & exec cat >&3'";
        Target target = new Target("no..name").key(lab.key());
        String alias = "-oHostKeyAlias=" + host.address();
        Set<ProcessHandle> before = ProcessHandle.current().children().collect(Collectors.toSet());

        Shell shell = me.shell(target.arguments("-o", relay, alias));

        assertThat(shell.run("wc -c", () -> new ByteArrayInputStream(new byte[4 << 20]), Duration.ofSeconds(60))
                        .stdout())
                .isEqualTo("4194304\n");
        me.fails(target.port(2000), "ssh-proxy-command", "bash ended with status 1", "refused");
        me.fails(target.arguments("-oProxyCommand=no-such-relay %h"), "ssh-proxy-command", "127", "no-such-relay");
        me.fails(target.arguments("-oProxyCommand=sleep 99", "-oConnectTimeout=1"), "ssh-proxy-command", "within 1 s");
        me.close();
        Await.until(
                "the commands have ended",
                () -> assertThat(ProcessHandle.current().children()).isSubsetOf(before));
    }

    @Test
    void asksForAOneTimeCodeOnceForAllHostsBehindABastion() {
        SshOperator.addUser(host, "coded", "coded ALL=(ALL) NOPASSWD: ALL");
        // pam_stress asks a second question, and pam_exec checks the answer.
        host.run("""
                cat >>/etc/pam.d/sshd <<END
                auth [success=2 default=ignore] pam_succeed_if.so quiet user != coded
                auth required pam_stress.so
                auth required pam_exec.so quiet expose_authtok /usr/bin/grep -qzx 424242
                auth required pam_permit.so
                END""");
        Target bastion = me.sshd(
                        2061,
                        "KbdInteractiveAuthentication=yes",
                        "PasswordAuthentication=no",
                        "AuthenticationMethods=publickey,keyboard-interactive")
                .user("coded")
                .password(PASSWORD);
        Target inner = new Target(lab.host("node2").address()).key(lab.key()).through(bastion);

        me.fails(bastion, "ssh-auth-method", "it asks: STRESS");
        me.answer = "111111";
        me.fails(bastion, "ssh-password-rejected", "it asked: STRESS");
        me.answer = "424242";
        me.questions.clear();
        Connector.Connections connections = me.connect(List.of(inner, inner, inner));

        assertThat(connections.findings()).isEmpty();
        assertThat(me.questions).singleElement().asString().contains("coded@" + host.address() + ":2061", "STRESS");
        connections.shells().get("host0").close();
        assertThat(connections
                        .shells()
                        .get("host2")
                        .run("hostname", Duration.ofSeconds(9))
                        .stdout())
                .isEqualTo("node2\n");
    }

    @Test
    void asksOnceForAPasswordThatIsNotGiven() {
        Target plain = me.target().user("free").key(null);
        Target interactive =
                me.sshd(2062, "KbdInteractiveAuthentication=yes").user("free").key(null);
        me.answer = PASSWORD;

        assertThat(me.connect(List.of(plain, interactive, plain)).shells()).hasSize(3);
        me.fails(plain.arguments("-oBatchMode=yes"), "ssh-auth-method", "no key and no password");

        assertThat(me.questions).hasSize(1);
    }

    @Test
    void staysUnderABastionsMaxStartups() {
        Target bastion = me.sshd(2053, "MaxStartups=2");
        Target inner = new Target(lab.host("node2").address()).key(lab.key()).through(bastion);

        Connector.Connections connections = me.connect(Collections.nCopies(12, inner));

        assertThat(connections.findings()).isEmpty();
        assertThat(connections.shells()).hasSize(12);
    }

    @Test
    void namesAMissingSudoOrScript() {
        LabHost second = lab.host("node2");
        Target ops = new Target(second.address()).key(lab.key()).user("ops");

        try {
            second.run("echo 'Defaults requiretty' >/etc/sudoers.d/tty; mv /usr/bin/script /root");
            me.fails(ops, "sudo-requiretty", "script");
            second.run("mv /usr/bin/sudo /root");
            me.fails(ops, "sudo-missing", "No such file");
        } finally {
            second.attempt("rm /etc/sudoers.d/tty; mv /root/script /root/sudo /usr/bin");
        }
    }

    private Target listener(int port, String script) {
        host.run("systemd-run systemd-socket-activate --inetd -a -l " + port + " /bin/sh -c '" + script + "'");
        Await.until("the listener is up", () -> assertThat(host.listensOn(port)).isTrue());
        return me.target().port(port);
    }
}
