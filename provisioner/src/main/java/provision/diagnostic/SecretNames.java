package provision.diagnostic;

import java.util.Locale;
import java.util.regex.Pattern;

/**
 * The one definition of a secret's name, be it a flag's, a variable's or a key's. Callers may add shapes, such as a
 * URL's password, but never words.
 */
public final class SecretNames {
    /** Where one word of a name ends: at punctuation, digits, or a change of case. */
    private static final Pattern BOUNDARY = Pattern.compile("[^A-Za-z]+|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])");

    /** These count within a longer word too, as in PGPASSWORD. */
    private static final String PARTS = "pas+w|pass ?(?:phrase|code)|secret|token|credential|cookie|authorization"
            + "|(?:api|access|account|app|auth|client|deploy|encryption|gpg|licen[cs]e|master|priv|private|shared|signing|ssh|tls) ?key"
            + "|url header|bgppeers";

    /** These count only as a whole word: "bypass" and "keyboard" are harmless. */
    private static final String WORDS =
            "(?!(?:by|com|sur|tres|over|under|encom)pass)[a-z]*(?:pass|pwd|psk)|pw|pin|keys?"
                    + "|creds?|auth|bearer|jwt|t?otp|hmac|salt|dsn|connection string";

    private static final Pattern SECRET = Pattern.compile("^vault [a-z]|" + PARTS + "|\\b(?:" + WORDS + ")\\b");

    /** A last word that says where a secret is, or how it is handled. */
    private static final Pattern ABOUT_A_SECRET = Pattern.compile(
            "(?:(?<!pro)files?|dir|directory|paths?|kubeconfig|names?|reviews?|\\b(?:ttl|mode|type|types|ref|version|policy"
                    + "|strategy|provider|expiration|period|seconds|timeout|syncs|size|length|algorithms?|checking"
                    + "|authentications?|enabled|tries|audiences?|requests?|host|addr|address|ip|port|(?<!secret )url|endpoint|namespace))$");

    /** Settings of Kubernetes, etcd and OpenSSH that only sound secret. */
    private static final Pattern HARMLESS = Pattern.compile(
            "\\b(?:host|pub|public|sni cert|topology|label|taint|ssl) keys?\\b"
                    + "|^(?:authorization|credential provider|image credential provider) config$|^initial cluster token$"
                    + "|^(?:anonymous|(?:peer )?client cert|client) auth$|^image pull secrets$|^kernel keys|^ask |^nopasswd$|k s io$"
                    + "|^containerd registry auth$|^kube (?:api anonymous|oidc|token|webhook token) auth$|^kube webhook authorization$|^authorization modes$|^kubelet auth\\w+ \\w+ webhook$"
                    + "|^kube apiserver auth\\w+ config (?:jwt|authorizers)$|^kube webhook .*(?:skip tls verify|ca data)$");

    /** A switch, a mask, punctuation, or a path. A password in base64 may begin with a slash too. */
    private static final Pattern NO_SECRET =
            Pattern.compile("(?i:true|false|yes|no|null|none)|Webhook|simple|jwt(?:,.*)?"
                    + "|\\**+(?: \\(.*)?|\\{}?|\\[]?|[|>][-+\\d]*+"
                    + "|(?:~|\\.\\.?|/(?:etc|var|run|opt|srv|usr|home|root|mnt|tmp))/[\\w./-]++|/[a-z]++/[a-z\\d._/-]++"
                    + "|/[\\w./-]+\\.(?:key|pem|crt|json|ya?ml|conf)");

    private SecretNames() {}

    /** Case and separators do not count. A bare {@code key} is a map's or a taint's, and {@code --key} a secret. */
    public static boolean matches(String name) {
        String words = BOUNDARY.matcher(name).replaceAll(" ").strip().toLowerCase(Locale.ROOT);
        return SECRET.matcher(words).find()
                && !name.matches("[Kk]eys?")
                && !ABOUT_A_SECRET.matcher(words).find()
                && !HARMLESS.matcher(words).find();
    }

    /** The name of a map's entry. Below a secret's name all is secret, except what is about one, such as a mode. */
    public static String within(String outer, String key) {
        if (!matches(outer)) {
            return key.equals("key") && matches(outer + key) ? outer + key : key;
        }
        // The entries of a collection are named after their owners, which may be called anything.
        return outer.matches("(?i).*(?:password|key|token)s") ? outer : outer + "." + key;
    }

    static boolean isHarmless(String value) {
        return NO_SECRET.matcher(value).matches();
    }

    /** Whether this value is a secret under this name. {@code --kubelet-client-key}, for one, takes a path. */
    public static boolean holds(String name, String value) {
        return matches(name) && !isHarmless(value);
    }
}
