package provision.diagnostic;

import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the secrets in a text: by their shape, or by a name before them that {@link SecretNames} knows. */
public final class SecretText {
    public static final String MASK = "********";

    /** What may stand before a line's first word: a log's time, indentation, and the marks of a list or a diff. */
    static final String LEAD = "(?:\\d{4}-\\d\\d-\\d\\dT\\S++ )?+[ \\t+-]*+";

    /** A URL's user and password. A proxy's password may hold any character, and its scheme may be left out. */
    private static final Pattern URL_USER = Pattern.compile(
            "(?<=://)(?:[^\\s/@:\"\\[]*+:(?!\\d++[/,])[^\\s\"]{1,256}"
                    + "|[\\w-]++:\\d++/[^\\s\"/@]{1,256}(?!@sha\\d+:)|[^\\s/\"]{1,2048})(?=@)|(?<![^\\s='\"])[\\w.%+-]++:(?!//)[^\\s\"]{1,256}(?=@(?!sha\\d+:)\\w)");

    private static final List<Pattern> SHAPES = List.of(
            Pattern.compile("(?s)-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(?:-----END [A-Z ]*PRIVATE KEY-----|\\z)"),
            // A key whose beginning was cut off, PEM in base64 as a kubeconfig holds it, a JWT, and a bootstrap token.
            Pattern.compile("(?s)\\A(?:(?!-----BEGIN ).)*?-----END [A-Z ]*PRIVATE KEY-----"),
            Pattern.compile("LS0tLS1CRUdJTi[A-Za-z0-9+/=]++"),
            Pattern.compile("eyJ[\\w-]{8,}+\\.[\\w-]{8,}+\\.[\\w-]*+"),
            Pattern.compile("(?<![\\w.-])[a-z0-9]{6}\\.[a-z0-9]{16}(?![\\w.-])"),
            Pattern.compile("AGE-SECRET-KEY-1[0-9A-Z]++"),
            Pattern.compile("(?<=Bearer )[\\w.~+/=-]{8,}+"),
            Pattern.compile("(?<=sshpass -p) ?+(?:'[^'\\n]*+'|\"[^\"\\n]*+\"|\\S++)"),
            Pattern.compile("(?<= -u | -u| --user[ =])['\"]?+[a-zA-Z][^\\s:]*+:(?!\\d++\\s)\\S++"),
            Pattern.compile("(?<= -p)(?<=mysql.{0,200})\\S++"),
            // A line of .netrc, and a signed URL.
            Pattern.compile("(?<= password )(?<=login \\S{1,100} password )\\S++"),
            Pattern.compile("(?i)(?<==)(?<=[?&-](?:sig|signature)=)[^&\\s\"']++"),
            URL_USER);

    /** What a script assigns in place of a secret. */
    private static final Pattern EXPANSION = Pattern.compile("\\$(?:\\{\\w++}|\\(\\w++[ )].*|[A-Z_]++|\\d)");

    private static final Pattern PLACEHOLDER = Pattern.compile("USER:PASSWORD|\\*++");

    private static final String QUOTE = "\\\\?+[\"']?+";
    static final String QUOTED =
            "\\\\\"[^\"\\n]*\\\\\"|\"(?:[^\"\\\\\\n]++|\\\\.){0,200}+\"|'(?:[^'\\n]++|''){0,200}+'";

    /** A name, and what parts it from its value. In a JSON string the quotes are escaped. */
    private static final Pattern SETTING = Pattern.compile("(?<![\\w.-])([\\w.-]{1,120}+)" + QUOTE
            + "(?:[ \\t]*+=(?!=)[ \\t]*+|:[ \\t]++|(?<=[\"']):|:(?=\"))|(?<![\\w-])(--[\\w-]{1,120}+) ++(?!-)");

    private static final Pattern WORD = Pattern.compile(QUOTED + "|(?i:(?:bearer|basic) ++)?[^\\s\"]++");
    private static final Pattern REST_OF_LINE = Pattern.compile("(?m)" + QUOTED + "|[^\\n]+?(?= --| \\\\$|$)");
    private static final Pattern TO_DOUBLE_QUOTE = Pattern.compile("(?:[^\"\\\\\\n]++|\\\\.){1,200}+");
    private static final Pattern TO_SINGLE_QUOTE = Pattern.compile("[^\\n]*(?=')|[^\\n]++");
    private static final Pattern FIRST_ON_LINE = Pattern.compile(LEAD + "[\"']?");
    private static final Pattern PATH = Pattern.compile("(?<![\\w./-])[~.]*/[\\w./-]*$");

    /** What follows a name in a sentence: "get token: context canceled", "add --private-key FILE". */
    private static final Pattern AFTER_COLON = Pattern.compile("[A-Za-z][a-z]*+ \\S");

    private static final Pattern AFTER_FLAG = Pattern.compile(
            "(?:[a-z]{1,3}|FILE|PATH|cannot|does|flag|from|must|names|needs|option|takes|that|with|without)\\b(?![-_])");

    /** Other ways to pair the two: a container's env, a list of arguments, XML, and a line of two words. */
    private static final List<Pattern> PAIRS = Stream.of(
                    "(?i)name" + QUOTE + ": ?" + QUOTE + "(?<name>[\\w.-]++)" + QUOTE + ",\\s*+" + QUOTE + "value"
                            + QUOTE + ": ?(?<value>" + QUOTED + "|[^\\s,}]++)",
                    "[\"'](?<name>--[\\w-]++)" + QUOTE + ",?\\s*+(?![\"']-)(?<value>" + QUOTED + ")",
                    "(?:name|key)=" + QUOTE + "(?<name>[\\w.-]++)" + QUOTE + " ++value=(?<value>" + QUOTED + ")",
                    "<(?<name>[\\w.-]++)>(?<value>[^<\\n]++)</",
                    "(?m)^" + LEAD + "(?<name>\\w++)[ \\t]++(?![a-z]++\\.?$)(?<value>" + QUOTED + "|[^\\s=]\\S*+)$")
            .map(Pattern::compile)
            .toList();

    /** Where a secret stands in a text. */
    record Span(int start, int end) {
        /** Within its quotes, which stay, and with them a document's syntax. */
        static Span unquoted(String text, int start, int end) {
            String value = text.substring(start, end);
            int quote = Stream.of("\\\"", "\"", "'")
                    .filter(mark ->
                            value.length() >= 2 * mark.length() && value.startsWith(mark) && value.endsWith(mark))
                    .mapToInt(String::length)
                    .findFirst()
                    .orElse(0);
            return new Span(start + quote, end - quote);
        }

        String in(String text) {
            return text.substring(start, end);
        }
    }

    private SecretText() {}

    public static boolean holds(String text) {
        return !mask(text).equals(text);
    }

    /** The result has as many lines as the text. */
    public static String mask(String text) {
        List<Span> spans = named(text);
        SHAPES.stream()
                .flatMap(shape -> shape.matcher(text).results())
                .filter(found -> !PLACEHOLDER.matcher(found.group()).matches())
                .forEach(found -> spans.add(new Span(found.start(), found.end())));
        spans.sort(Comparator.comparingInt(Span::start));
        StringBuilder masked = new StringBuilder();
        int copied = 0;
        for (int i = 0; i < spans.size(); i++) {
            int start = spans.get(i).start();
            int end = spans.get(i).end();
            while (i + 1 < spans.size() && spans.get(i + 1).start() <= end) {
                end = Math.max(end, spans.get(++i).end());
            }
            masked.append(text, copied, start).append(text.substring(start, end).replaceAll("\\S.*", MASK));
            copied = end;
        }
        return masked.append(text, copied, text.length()).toString();
    }

    /** The named secrets and URLs' passwords, in the forms in which a log may repeat them without their names. */
    public static List<String> values(String text) {
        List<String> values = new ArrayList<>();
        for (Span span : named(text)) {
            values.add(span.in(text));
            // What follows a separator may be the next setting.
            String first = span.in(text).replaceFirst("(?s)[\\s,;&].*", "");
            if (!isPlainWord(first)) {
                values.add(first);
            }
        }
        for (String user :
                URL_USER.matcher(text).results().map(MatchResult::group).toList()) {
            String password = user.substring(user.indexOf(':') + 1);
            values.add(password);
            if (password.matches("[^%]*+(?:%\\p{XDigit}{2}[^%]*+)++")) {
                values.add(URLDecoder.decode(password, StandardCharsets.UTF_8));
            }
        }
        return values;
    }

    /** Such a word turns up in other texts by chance, where masking it would give it away and spoil them. */
    public static boolean isPlainWord(String value) {
        return value.matches("[A-Za-z]?[a-z]{0,11}");
    }

    private static List<Span> named(String text) {
        List<Span> spans = new ArrayList<>(SecretBlocks.in(text));
        Matcher setting = SETTING.matcher(text);
        int from = 0;
        while (setting.find(from)) {
            from = setting.end();
            String name = Objects.requireNonNullElse(setting.group(1), setting.group(2));
            // The n of an escaped line end is no part of the name.
            boolean escaped = setting.start() > 0 && text.charAt(setting.start() - 1) == '\\';
            if (SecretNames.matches(name) || (escaped && SecretNames.matches(name.substring(1)))) {
                spans.addAll(SecretBlocks.bracketed(text, setting.end(), name));
                Optional<Span> value = valueAfter(text, setting);
                value.ifPresent(spans::add);
                from = value.map(Span::end).orElse(from);
            }
        }
        for (Pattern form : PAIRS) {
            Matcher pair = form.matcher(text);
            while (pair.find()) {
                Span value = Span.unquoted(text, pair.start("value"), pair.end("value"));
                if (SecretNames.holds(pair.group("name"), value.in(text))) {
                    spans.add(value);
                }
            }
        }
        return spans;
    }

    private static Optional<Span> valueAfter(String text, Matcher setting) {
        String before = text.substring(Math.max(0, setting.start() - 200), setting.start());
        before = before.substring(before.lastIndexOf('\n') + 1);
        boolean first = FIRST_ON_LINE.matcher(before).matches();
        boolean colon = setting.group().stripTrailing().endsWith(":");
        boolean joined = setting.group().matches("[\\w.-]+=");
        Pattern prose = setting.group(2) != null ? AFTER_FLAG : colon && !first ? AFTER_COLON : null;
        if ((colon && PATH.matcher(before).find())
                || (prose != null && at(prose, text, setting).lookingAt())) {
            return Optional.empty();
        }
        // A word that is quoted as a whole, as in "--token=a b", runs to its closing quote.
        Pattern form = first ? REST_OF_LINE : WORD;
        if (joined && (before.endsWith("\"") || before.endsWith("'"))) {
            form = before.endsWith("\"") ? TO_DOUBLE_QUOTE : TO_SINGLE_QUOTE;
        }
        Matcher value = at(form, text, setting);
        if (value.lookingAt()) {
            Span span = Span.unquoted(text, value.start(), value.end());
            String judged = joined ? span.in(text).replaceFirst("[\\s,][\\w-]+=.*", "") : span.in(text);
            String bare = judged.replaceFirst("(?<=.)[\\s\\\\\"'`,;:.)}\\]]{1,8}$", "");
            if (Stream.of(judged, bare)
                    .noneMatch(word -> SecretNames.isHarmless(word)
                            || (joined && EXPANSION.matcher(word).matches()))) {
                return Optional.of(span);
            }
        }
        return Optional.empty();
    }

    private static Matcher at(Pattern form, String text, Matcher setting) {
        return form.matcher(text).region(setting.end(), text.length());
    }
}
