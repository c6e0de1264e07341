package provision.support;

import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import provision.cluster.Flag;
import provision.cluster.Node;
import provision.diagnostic.Redaction;
import provision.diagnostic.Secret;
import provision.ssh.SshTarget;

/** Masks secrets in text: those that it has been told of wherever they stand, and others by their look. */
final class Scrubber {
    private static final String MASK = "********";

    private static final Pattern SECRET_NAME = Pattern.compile(
            "(?i)passw(?:or)?d|passphrase|secret|token|credential|authorization|cookie|key-data"
                    + "|(?:api|access|private|signing|encryption|licen[sc]e)[-_]?key|(?<![a-z])(?:pass|pwd|psk|auth)(?![a-z])|[-_]key$");
    /** These say where a secret is, or how it is handled. */
    private static final Pattern ABOUT_A_SECRET = Pattern.compile(
            "(?i)(?:file|dir|path|ttl|mode|name|kubeconfig|expiration|seconds)$|^(?:--)?(?:client|anonymous)-.*auth$|cert-auth$|^--initial-cluster-token$");

    /** A name, and what parts it from its value. In a JSON string the quotes are escaped. */
    private static final Pattern SETTING = Pattern.compile(
            "(?<![\\w.-])([\\w.-]{1,80}+)(?:\\\\?[\"'])?+(?:[ \\t]*+=[ \\t]*+|:[ \\t]++|(?<=[\"']):)|(?<![\\w-])(--[\\w-]{1,80}+) ++(?!-)");
    /** Quoted, or one word. */
    private static final Pattern VALUE = Pattern.compile(
            "\\\\\"[^\"\\n]*\\\\\"|\"(?:[^\"\\\\\\n]++|\\\\.){0,200}+\"|'[^'\\n]*+'|(?i:(?:bearer|basic) ++)?[^\\s\"]++");

    private static final Pattern URL_USER = Pattern.compile("(?<=://)[^\\s/\"]+(?=@)");
    private static final List<Pattern> SHAPES = List.of(
            Pattern.compile("(?s)-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(?:-----END [A-Z ]*PRIVATE KEY-----|\\z)"),
            // A key whose beginning was cut off, PEM in base64 as a kubeconfig holds it, a JWT, and a bootstrap token.
            Pattern.compile("(?s)\\A.*?-----END [A-Z ]*PRIVATE KEY-----"),
            Pattern.compile("LS0tLS1CRUdJTi[A-Za-z0-9+/=]++"),
            Pattern.compile("eyJ[\\w-]{8,}+\\.[\\w-]{8,}+\\.[\\w-]*+"),
            Pattern.compile("(?<![\\w.-])[a-z0-9]{6}\\.[a-z0-9]{16}(?![\\w.-])"),
            Pattern.compile("(?<=Bearer )[\\w.~+/=-]{8,}+"),
            URL_USER);

    private final Redaction known;
    private final Redaction learnt = new Redaction();

    /** @param known what the inventory's reader has met: Vault's values and passwords */
    Scrubber(Redaction known) {
        this.known = known;
    }

    void learn(Node node) {
        learn(node.ssh());
        node.proxyEnvironment().values().forEach(this::learnUrl);
        node.registryMirrors().forEach(mirror -> mirror.hosts().forEach(host -> learnUrl(host.url())));
        node.kubeletConfig().forEach((name, value) -> {
            // These two hold settings only, whatever their names suggest.
            if (!name.equals("authorization") && !name.equals("authentication")) {
                learnSetting(value, isSecret(name) || name.endsWith("Header"));
            }
        });
        for (List<Flag> flags : node.extraFlags().values()) {
            for (Flag flag : flags) {
                Optional.ofNullable(flag.value()).ifPresent(value -> learn(flag.name(), value));
            }
        }
    }

    private void learnSetting(@Nullable Object value, boolean secret) {
        if (value instanceof Map<?, ?> map) {
            map.forEach((name, inner) -> learnSetting(inner, secret || isSecret(String.valueOf(name))));
        } else if (value instanceof List<?> list) {
            list.forEach(item -> learnSetting(item, secret));
        } else if (secret && value instanceof String text && !harmless(text)) {
            learnt.add(text);
        }
    }

    private void learn(SshTarget target) {
        Stream.of(Optional.ofNullable(target.password()), Optional.ofNullable(target.becomePassword()))
                .flatMap(Optional::stream)
                .map(Secret::reveal)
                .forEach(learnt::add);
        target.jumps().forEach(this::learn);
    }

    /** The secret settings of a definition or a configuration, which a log may repeat without their names. */
    void learnFrom(String text) {
        URL_USER.matcher(text).results().map(MatchResult::group).forEach(this::learnUser);
        Matcher setting = SETTING.matcher(text);
        while (setting.find()) {
            String name = name(setting);
            valueAfter(text, setting)
                    .ifPresent(value -> learn(name, value.group().replaceAll("^[\\\\\"']+|[\\\\\"']+$", "")));
        }
    }

    private void learn(String name, String value) {
        if (isSecret(name) && !harmless(value)) {
            learnt.add(value);
        }
        URL_USER.matcher(value).results().map(MatchResult::group).forEach(this::learnUser);
    }

    /** A proxy may be given without a scheme, and its password may hold any character. */
    private void learnUrl(String url) {
        int at = url.lastIndexOf('@');
        if (at > 0) {
            learnUser(url.substring(0, at).replaceFirst("^\\w+://", ""));
        }
    }

    private void learnUser(String user) {
        String password = user.substring(user.indexOf(':') + 1);
        learnt.add(password);
        try {
            learnt.add(URLDecoder.decode(password, StandardCharsets.UTF_8));
        } catch (IllegalArgumentException notEncoded) {
            // The form above is then the only one.
        }
    }

    String scrub(String text) {
        String masked = learnt.text(known.text(text));
        for (Pattern shape : SHAPES) {
            masked = shape.matcher(masked).replaceAll(MASK);
        }
        return maskSettings(masked);
    }

    private static String maskSettings(String text) {
        StringBuilder result = new StringBuilder();
        Matcher setting = SETTING.matcher(text);
        int copied = 0;
        while (setting.find()) {
            if (setting.start() < copied || !isSecret(name(setting))) {
                continue;
            }
            Optional<MatchResult> value = valueAfter(text, setting).filter(found -> !harmless(found.group()));
            if (value.isPresent()) {
                // The quotes stay, and with them a journal's JSON.
                String quote = value.get().group().replaceFirst("(?s)^(\\\\\"|[\"']|).*", "$1");
                result.append(text, copied, value.get().start()).append(quote + MASK + quote);
                copied = value.get().end();
            }
        }
        return result.append(text, copied, text.length()).toString();
    }

    /** A word that is quoted as a whole, as in "--token=a b", runs to its closing quote. */
    private static Optional<MatchResult> valueAfter(String text, Matcher setting) {
        char before = setting.start() == 0 ? ' ' : text.charAt(setting.start() - 1);
        boolean enclosed = (before == '"' || before == '\'') && setting.group().matches("[\\w.-]+=");
        Pattern form = !enclosed
                ? VALUE
                : Pattern.compile(before == '"' ? "(?:[^\"\\\\\\n]++|\\\\.){1,200}+" : "[^\\n]*(?=')|[^\\n]++");
        Matcher value = form.matcher(text).region(setting.end(), text.length());
        return value.lookingAt() ? Optional.of(value.toMatchResult()) : Optional.empty();
    }

    private static String name(Matcher setting) {
        return setting.group(1) != null ? setting.group(1) : setting.group(2);
    }

    private static boolean isSecret(String name) {
        return SECRET_NAME.matcher(name).find() && !ABOUT_A_SECRET.matcher(name).find();
    }

    private static boolean harmless(String value) {
        return value.matches("[\\\\\"']*(?:true|false|null|Webhook|\\*+|/(?:etc|var|run)/[\\w./-]+|)[\\\\\"',]*");
    }
}
