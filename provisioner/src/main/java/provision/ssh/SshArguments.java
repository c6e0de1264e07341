package provision.ssh;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;
import provision.diagnostic.Spelling;

/** The options of an ssh command line, by their ssh_config names in lower case. As in OpenSSH, the first value wins. */
final class SshArguments {
    private static final Map<Character, String> WITH_VALUE = Map.of(
            'i',
            "identityfile",
            'p',
            "port",
            'l',
            "user",
            'J',
            "proxyjump",
            'c',
            "ciphers",
            'm',
            "macs",
            'S',
            "controlpath",
            'e',
            "escapechar",
            'E',
            "loglevel");
    private static final String HARMLESS_FLAGS = "AaCkKMnqTtvXxYy2";
    private static final Pattern OPTION = Pattern.compile("\\s*(\\w+)(?:\\s*=\\s*|\\s+)(\\S.*?)\\s*");

    private static final Set<String> HONOURED = names("""
            AddressFamily CertificateFile ConnectTimeout GlobalKnownHostsFile HashKnownHosts HostKeyAlias HostName
            IdentitiesOnly IdentityAgent IdentityFile KbdInteractiveAuthentication PasswordAuthentication Port
            PreferredAuthentications ProxyCommand ProxyJump PubkeyAuthentication ServerAliveCountMax
            ServerAliveInterval StrictHostKeyChecking User UserKnownHostsFile""");
    private static final Set<String> HARMLESS = names("""
            AddKeysToAgent BatchMode ChallengeResponseAuthentication CheckHostIP Compression ConnectionAttempts
            ControlMaster ControlPath ControlPersist EscapeChar ForwardAgent ForwardX11 GSSAPIAuthentication
            GSSAPIDelegateCredentials IgnoreUnknown IPQoS LogLevel NumberOfPasswordPrompts RequestTTY SendEnv
            TCPKeepAlive UpdateHostKeys UseKeychain VerifyHostKeyDNS VisualHostKey""");
    /** These decide where the connection goes or whom it trusts. */
    private static final Set<String> REFUSED = names("""
            BindAddress BindInterface CanonicalDomains CanonicalizeHostname Include KnownHostsCommand ProxyUseFdpass
            RemoteCommand RevokedHostKeys Tunnel""");

    private final Map<String, List<String>> values = new LinkedHashMap<>();
    private final List<String> operands = new ArrayList<>();
    private final Map<String, Origin> configured = new HashMap<>();
    private final List<String> configKeys = new ArrayList<>();
    private final @Nullable Origin origin;

    SshArguments(List<String> words, @Nullable Origin origin) {
        this.origin = origin;
        Iterator<String> rest = words.iterator();
        while (rest.hasNext()) {
            String word = rest.next();
            if (word.startsWith("-")) {
                readFlags(word, rest);
            } else {
                operands.add(word);
            }
        }
    }

    private void readFlags(String word, Iterator<String> rest) {
        for (int i = 1; i < word.length(); i++) {
            char flag = word.charAt(i);
            if (flag == '4' || flag == '6') {
                // Unlike -o AddressFamily, these beat what came before.
                values.put("addressfamily", new ArrayList<>(List.of(flag == '4' ? "inet" : "inet6")));
            } else if (WITH_VALUE.containsKey(flag) || "oFW".indexOf(flag) >= 0) {
                if (i + 1 == word.length() && !rest.hasNext()) {
                    throw refuse("-" + flag + " has no value", "write its value after it");
                }
                readValue(flag, i + 1 < word.length() ? word.substring(i + 1) : rest.next());
                return;
            } else if (HARMLESS_FLAGS.indexOf(flag) < 0) {
                throw refuse(word + " is not supported", "remove it");
            }
        }
    }

    private void readValue(char flag, String value) {
        if (flag == 'F') {
            add("-F", value);
        } else if (flag == 'o') {
            Matcher option = OPTION.matcher(value);
            if (!option.matches()) {
                throw refuse("-o " + value + " has no value", "write it as -o Name=value");
            }
            String name = option.group(1).toLowerCase(Locale.ROOT);
            if (REFUSED.contains(name) && !option.group(2).matches("no|none")) {
                throw refuse("-o " + value + " is not supported", "remove it; to go through a host, use ProxyJump");
            }
            if (!HONOURED.contains(name) && !HARMLESS.contains(name)) {
                Spelling.nearest(name, HONOURED).ifPresent(meant -> {
                    throw refuse("-o " + value + " is no ssh option", "did you mean " + meant + "?");
                });
            }
            add(name, option.group(2));
        } else {
            add(WITH_VALUE.getOrDefault(flag, "-W"), value);
        }
    }

    private void add(String name, String value) {
        values.computeIfAbsent(name, key -> new ArrayList<>()).add(value);
    }

    /** These arguments, then the settings of ssh_config that they leave open. */
    SshArguments over(Map<String, List<String>> settings, ConfigFiles files) {
        SshArguments all = new SshArguments(List.of(), origin);
        all.values.putAll(values);
        boolean routed = earlier("proxyjump", "proxycommand").isPresent();
        settings.forEach((name, given) -> {
            if (name.equals("identityfile")) {
                all.configKeys.addAll(given);
            } else if (name.equals("certificatefile")) {
                all.values.put(
                        name,
                        Stream.concat(values.getOrDefault(name, List.of()).stream(), given.stream())
                                .distinct()
                                .toList());
            } else if (!(routed && name.startsWith("proxy")) && all.values.putIfAbsent(name, given) == null) {
                files.origin(name).ifPresent(line -> all.configured.put(name, line));
            }
        });
        return all;
    }

    /** Unlike other options, the last -F wins. */
    Optional<String> configFile() {
        return all("-F").stream().reduce((earlier, later) -> later);
    }

    /** The IdentityFiles of ssh_config. */
    List<String> configKeys() {
        return configKeys;
    }

    @Nullable
    Origin origin(String name) {
        return configured.getOrDefault(name, origin);
    }

    List<String> operands() {
        return operands;
    }

    List<String> all(String name) {
        // Single quotes around a command are for the shell that runs it.
        String quoted = name.equals("proxycommand") ? "\"[^\"]*\"" : "\"[^\"]*\"|'[^']*'";
        return values.getOrDefault(name, List.of()).stream()
                .map(value -> value.matches(quoted) ? value.substring(1, value.length() - 1) : value)
                .toList();
    }

    Optional<String> first(String name) {
        return all(name).stream().findFirst();
    }

    /** A value that is a list of words, each of which may be quoted. */
    Optional<List<String>> words(String name) {
        return values.getOrDefault(name, List.of()).stream()
                .findFirst()
                .map(value -> ShellWords.split(value)
                        .orElseThrow(() -> refuse(
                                name,
                                name + "=" + value + " has a quote that is never closed",
                                "close it, or put a backslash before it")));
    }

    /** Whichever of two options that exclude each other was given first. */
    Optional<String> earlier(String one, String other) {
        return values.keySet().stream()
                .filter(name -> name.equals(one) || name.equals(other))
                .findFirst();
    }

    String choice(String name, String fallback, String... others) {
        String value = first(name).orElse(fallback).toLowerCase(Locale.ROOT);
        String word = value.equals("true") ? "yes" : value.equals("false") ? "no" : value;
        if (!word.equals(fallback) && !List.of(others).contains(word)) {
            throw refuse(name + "=" + value + " is not valid", "use " + String.join(", ", others) + " or " + fallback);
        }
        return word;
    }

    /** A positive number; 0 means the default, as it does for OpenSSH's time limits. */
    int number(String name, int fallback) {
        String value = first(name).orElse("0");
        if (!value.matches("\\d{1,5}s?") || Integer.parseInt(value.replace("s", "")) > 65535) {
            throw refuse(name + "=" + value + " is not valid", "give a whole number up to 65535");
        }
        int number = Integer.parseInt(value.replace("s", ""));
        return number == 0 ? fallback : number;
    }

    /** Options without effect here. One that only adds to an algorithm list is left out: old servers work as it is. */
    List<String> ignored() {
        return values.keySet().stream()
                .filter(name -> !HONOURED.contains(name) && !HARMLESS.contains(name))
                .filter(name -> !REFUSED.contains(name) || !all(name).get(0).matches("no|none"))
                .filter(name -> !name.startsWith("-") && !all(name).get(0).startsWith("+"))
                .toList();
    }

    Failure refuse(String seen, String fix) {
        return refuse("", seen, fix);
    }

    Failure refuse(String option, String seen, String fix) {
        return new Failure(Finding.error("ssh-option", "an ssh argument cannot be followed")
                .seen(seen)
                .from(origin(option))
                .fix(fix));
    }

    static Set<String> names(String text) {
        return Set.of(text.toLowerCase(Locale.ROOT).split("\\s+", -1));
    }
}
