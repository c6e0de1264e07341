package provision.ssh;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.jspecify.annotations.Nullable;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;

/**
 * What ssh_config says about a host. The installed ssh is asked with {@code -G}, which connects to nothing, so Host,
 * Match and Include mean exactly what they mean to it.
 */
final class SshConfig {
    static final Path SYSTEM = Path.of("/etc/ssh/ssh_config");

    /** Leaves time for a {@code Match exec} that renews a certificate. */
    private static final int LIMIT_SECONDS = 120;

    private static final Set<String> TAKEN = SshArguments.names("""
            AddressFamily BatchMode BindAddress BindInterface CertificateFile ConnectTimeout GlobalKnownHostsFile
            HashKnownHosts HostKeyAlias HostName IdentitiesOnly IdentityAgent IdentityFile KbdInteractiveAuthentication
            KnownHostsCommand PasswordAuthentication Port PreferredAuthentications ProxyCommand ProxyJump
            ProxyUseFdpass PubkeyAuthentication RevokedHostKeys ServerAliveCountMax ServerAliveInterval
            StrictHostKeyChecking User UserKnownHostsFile""");
    /** Debian's stock file sets HashKnownHosts, which is not worth a process for each host. */
    private static final Set<String> WORTH_ASKING = Stream.concat(TAKEN.stream(), Stream.of("canonicalizehostname"))
            .filter(name -> !name.equals("hashknownhosts"))
            .collect(Collectors.toUnmodifiableSet());

    private final SshOptions options;
    private final Path system;
    private final Path personal;
    private final Map<String, ConfigFiles> scans = new ConcurrentHashMap<>();
    private final Map<List<String>, Answer> answers = new ConcurrentHashMap<>();

    SshConfig(SshOptions options, Path system) {
        this.options = options;
        this.system = system;
        this.personal = options.home().resolve(".ssh/config");
    }

    /** The arguments, with what the configuration adds to them for this host. */
    SshArguments complete(SshTarget target, SshArguments arguments, Consumer<Finding> remarks) {
        String named = arguments.configFile().map(this::withHome).orElse("");
        if (named.equals("none") || named.equals("/dev/null")) {
            return arguments;
        }
        if (!named.isEmpty() && !(Files.isRegularFile(Path.of(named)) && Files.isReadable(Path.of(named)))) {
            throw arguments.refuse(
                    "-F " + named + ": " + Path.of(named).toAbsolutePath() + " is not a readable file",
                    "correct the path; a relative one starts at the current folder");
        }
        ConfigFiles files = scans.computeIfAbsent(named, this::scan);
        Optional<Origin> reason = files.firstOf(WORTH_ASKING);
        if (reason.isEmpty()) {
            boolean hash = files.firstValue("hashknownhosts").orElse("").equalsIgnoreCase("yes");
            return arguments.over(hash ? Map.of("hashknownhosts", List.of("yes")) : Map.of(), files);
        }
        Optional<Path> ssh = program();
        if (ssh.isEmpty()) {
            String seen = "there is no ssh on the PATH, and ssh_config has settings that may apply";
            String fix = "install the OpenSSH client, or put the settings in the inventory and give \"-F none\" in"
                    + " ansible_ssh_common_args";
            if (!named.isEmpty()) {
                throw new Failure(Finding.error("ssh-config", "the file given with -F cannot be read without ssh")
                        .seen(seen)
                        .from(reason.get())
                        .fix(fix));
            }
            remarks.accept(Finding.warning("ssh-config", "ssh_config is not read, because ssh is not installed")
                    .seen(seen)
                    .from(reason.get())
                    .fix(fix));
            return arguments;
        }
        Map<String, List<String>> settings =
                new LinkedHashMap<>(ask(ssh.get(), named, question(target, arguments), reason.get()));
        // ssh prints its defaults too, and those must not hide --known-hosts or count as named keys.
        ask(ssh.get(), "/dev/null", List.of("host"), reason.get()).forEach((name, values) -> {
            if (!name.equals("hostname")) {
                settings.remove(name, values);
            }
        });
        return arguments.over(settings, files);
    }

    /** What Ansible would put on the command line, as far as Match and the tokens depend on it. */
    private static List<String> question(SshTarget target, SshArguments arguments) {
        List<String> words = new ArrayList<>();
        Optional.ofNullable(target.user())
                .or(() -> arguments.first("user"))
                .ifPresent(user -> words.addAll(List.of("-l", user)));
        int port = target.port() != null ? target.port() : arguments.number("port", 0);
        if (port != 0) {
            words.add("-p" + port);
        }
        arguments.first("hostname").ifPresent(name -> words.add("-oHostName=" + name));
        words.addAll(List.of("--", target.address().replaceFirst("^\\[(.*)]$", "$1")));
        return words;
    }

    private String withHome(String path) {
        return path.startsWith("~/") ? options.home() + path.substring(1) : path;
    }

    private ConfigFiles scan(String named) {
        ConfigFiles files = new ConfigFiles(options.home());
        Path folder = options.home().resolve(".ssh");
        return named.isEmpty()
                ? files.read(personal, folder).read(system, system.resolveSibling(""))
                : files.read(Path.of(named), folder);
    }

    private Optional<Path> program() {
        return Stream.of(options.environment()
                        .getOrDefault("PATH", "/usr/bin:/bin")
                        .split(":", -1))
                .map(folder -> Path.of(folder, "ssh"))
                .filter(file -> file.isAbsolute() && Files.isRegularFile(file) && Files.isExecutable(file))
                .findFirst();
    }

    private Map<String, List<String>> ask(Path ssh, String file, List<String> words, Origin origin) {
        Answer answer = answers.computeIfAbsent(
                Stream.concat(Stream.of(file), words.stream()).toList(), key -> new Answer());
        try {
            return answer.once(() -> run(ssh, file, words));
        } catch (IOException e) {
            throw new Failure(
                    Finding.error("ssh-config", "ssh cannot read its configuration")
                            .seen("ssh -G: " + Causes.of(e))
                            .from(new Origin(origin.file(), 0, ""))
                            .fix(
                                    "correct what ssh names, or give \"-F none\" in ansible_ssh_common_args to read no ssh_config"));
        }
    }

    private Map<String, List<String>> run(Path ssh, String file, List<String> words) throws IOException {
        Path scratch = Files.createTempDirectory("provision-ssh");
        Path out = scratch.resolve("out");
        Path err = scratch.resolve("err");
        Path both = scratch.resolve("config");
        try {
            List<String> command = new ArrayList<>(List.of(ssh.toString(), "-G", "-T"));
            if (!file.isEmpty()) {
                command.addAll(List.of("-F", file));
            } else if (!system.equals(SYSTEM) || !options.home().toString().equals(System.getProperty("user.home"))) {
                // ssh takes the home folder from the account; here HOME decides, as it does for keys and known_hosts.
                Files.writeString(both, "Include \"" + personal + "\"\nInclude \"" + system + "\"\n");
                command.addAll(List.of("-F", both.toString()));
            }
            command.addAll(words);
            ProcessBuilder builder =
                    new ProcessBuilder(command).redirectOutput(out.toFile()).redirectError(err.toFile());
            builder.environment().putAll(options.environment());
            builder.environment().put("HOME", options.home().toString());
            Process process = builder.start();
            process.getOutputStream().close();
            if (!ended(process)) {
                throw new IOException("no answer within " + LIMIT_SECONDS + " s; a Match exec command may hang");
            }
            if (process.exitValue() != 0) {
                throw new IOException(new String(Files.readAllBytes(err), StandardCharsets.UTF_8)
                        .lines()
                        .filter(line -> !line.startsWith(both.toString()))
                        .limit(10)
                        .collect(Collectors.joining("\n", "", "\nexit status " + process.exitValue())));
            }
            return parse(new String(Files.readAllBytes(out), StandardCharsets.UTF_8));
        } finally {
            PathUtils.deleteDirectory(scratch);
        }
    }

    private static boolean ended(Process process) throws IOException {
        try {
            return process.waitFor(LIMIT_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException("interrupted", e);
        } finally {
            if (process.isAlive()) {
                process.descendants().forEach(ProcessHandle::destroy);
                process.destroy();
            }
        }
    }

    private static Map<String, List<String>> parse(String text) {
        Map<String, List<String>> settings = new LinkedHashMap<>();
        for (String line : text.lines().toList()) {
            String[] parts = line.split(" ", 2);
            if (parts.length == 2 && TAKEN.contains(parts[0])) {
                // ssh prints a list of files without quotes, so a space ends a name only where another path starts.
                String value = parts[0].endsWith("knownhostsfile")
                        ? ShellWords.join(List.of(parts[1].split(" (?=[/~%$])", -1)))
                        : parts[1];
                settings.computeIfAbsent(parts[0], name -> new ArrayList<>()).add(value);
            }
        }
        return settings;
    }

    private interface Query {
        Map<String, List<String>> run() throws IOException;
    }

    /** Has its own lock, so that hosts are looked up side by side and a jump host only once. */
    private static final class Answer {
        private @Nullable Map<String, List<String>> settings;

        synchronized Map<String, List<String>> once(Query query) throws IOException {
            if (settings == null) {
                settings = query.run();
            }
            return settings;
        }
    }
}
