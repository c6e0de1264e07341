package provision.ssh;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import provision.diagnostic.Origin;

/** The lines of one known_hosts file, read as OpenSSH reads them. sshj's own reader gets several cases wrong. */
record KnownHosts(List<Entry> entries) {
    static KnownHosts parse(Path file, String text) {
        List<Entry> entries = new ArrayList<>();
        String[] lines = text.split("\n", -1);
        for (int i = 0; i < lines.length; i++) {
            entry(lines[i].strip(), new Origin(file.toString(), i + 1, "")).ifPresent(entries::add);
        }
        return new KnownHosts(List.copyOf(entries));
    }

    /** Like OpenSSH, skips a line that it cannot read. */
    private static Optional<Entry> entry(String line, Origin origin) {
        String[] words = line.split("[ \t]+", -1);
        Kind kind =
                switch (words[0]) {
                    case "@revoked" -> Kind.REVOKED;
                    case "@cert-authority" -> Kind.AUTHORITY;
                    default -> Kind.PLAIN;
                };
        int first = kind == Kind.PLAIN ? 0 : 1;
        if (line.startsWith("#") || words.length < first + 3 || words[first].startsWith("@")) {
            return Optional.empty();
        }
        try {
            SshKey key = SshKey.of(Base64.getDecoder().decode(words[first + 2]));
            String type = words[first + 1].replaceFirst("^rsa-sha2-\\d+$", "ssh-rsa");
            return key.type().equals(type) ? Optional.of(new Entry(kind, words[first], key, origin)) : Optional.empty();
        } catch (IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    /** @param name {@code host} or {@code [host]:port}, in lower case */
    List<Entry> find(String name) {
        return entries.stream().filter(entry -> matches(entry.hosts(), name)).toList();
    }

    private static boolean matches(String hosts, String name) {
        if (hosts.startsWith("|")) {
            String[] parts = hosts.split("\\|", -1);
            try {
                return parts.length == 4
                        && hashed(name, Base64.getDecoder().decode(parts[2])).equals(hosts);
            } catch (IllegalArgumentException e) {
                return false;
            }
        }
        boolean found = false;
        for (String pattern : hosts.toLowerCase(Locale.ROOT).split(",", -1)) {
            if (pattern.startsWith("!") && glob(pattern.substring(1), name)) {
                return false;
            }
            found |= glob(pattern, name);
        }
        return found;
    }

    private static boolean glob(String pattern, String name) {
        if (pattern.indexOf('*') < 0 && pattern.indexOf('?') < 0) {
            return pattern.equals(name);
        }
        return name.matches(Pattern.quote(pattern).replace("*", "\\E.*\\Q").replace("?", "\\E.\\Q"));
    }

    static String hashed(String name, byte[] salt) {
        try {
            Mac mac = Mac.getInstance("HmacSHA1");
            mac.init(new SecretKeySpec(salt, "HmacSHA1"));
            Base64.Encoder base64 = Base64.getEncoder();
            return "|1|" + base64.encodeToString(salt) + "|"
                    + base64.encodeToString(mac.doFinal(name.getBytes(StandardCharsets.UTF_8)));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    enum Kind {
        PLAIN,
        REVOKED,
        AUTHORITY
    }

    record Entry(Kind kind, String hosts, SshKey key, Origin origin) {}
}
