package provision.inventory;

import java.io.StringReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.ReaderException;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.resolver.Resolver;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;

/** Reads YAML or JSON into values that know their line. No finding quotes the file, since it may hold passwords. */
public final class YamlFile {
    private static final Pattern JSON_START = Pattern.compile("\\s*+[{\\[]");
    private static final Pattern QUOTED_CONTENT =
            Pattern.compile("(?s)(?<=undefined alias|escape character|tag handle|not allowed:|numbers|URI).*"
                    + "|, but (?:found|got):? (?!'?<).*|(?<=found character) .*(?= that cannot)"
                    + "|(?<=unexpected character found).*| ?\\(Do not use.*");

    private YamlFile() {}

    /**
     * The file's one document; an empty file gives a null scalar.
     *
     * @throws Failure if it cannot be read, is not well formed or is ambiguous
     */
    public static Value read(Path file) {
        return parse(file.toString(), InputFile.read(file));
    }

    /** Every document of a file that may hold several, without the empty ones. */
    public static List<Value> readAll(Path file) {
        return parseAll(file.toString(), InputFile.read(file), new YamlTree(file.toString()));
    }

    /** As {@link #readAll}, for what a template has rendered. As with Helm, of a key that comes twice the last counts. */
    public static List<Value> parseRendered(String name, String text) {
        return parseAll(name, text, new YamlTree(name, true));
    }

    private static List<Value> parseAll(String name, String text, YamlTree tree) {
        List<Value> documents = new ArrayList<>();
        int linesAbove = 0;
        for (String part : text.split("(?m)^(?=---(\\s|$))", -1)) {
            documents.add(parse(name, "\n".repeat(linesAbove) + part, tree));
            linesAbove += (int) part.lines().count();
        }
        return documents.stream().filter(document -> !document.isNull()).toList();
    }

    /** As {@link #read}, for text that findings will call by this name. */
    public static Value parse(String name, String text) {
        return parse(name, text, new YamlTree(name));
    }

    private static Value parse(String name, String text, YamlTree tree) {
        String source = jsonAsYaml(text.startsWith("\uFEFF") ? text.substring(1) : text);
        try {
            Node root = compose(name, source);
            return root == null ? new Value.Scalar("", Value.Type.NULL, new Origin(name, 1, "")) : tree.build(root);
        } catch (MarkedYAMLException e) {
            throw new Failure(explain(name, source, e));
        } catch (ReaderException e) {
            throw new Failure(Finding.error("file-encoding", "the file holds a character that YAML does not allow")
                    .seen(String.format("U+%04X", e.getCodePoint()))
                    .from(new Origin(name, InputFile.lineAt(source, source.indexOf(e.getCodePoint())), ""))
                    .fix("remove the character, and save the file as UTF-8"));
        } catch (YAMLException e) {
            throw new Failure(YamlTree.tooLarge(new Origin(name, 0, "")));
        }
    }

    private static @Nullable Node compose(String name, String source) {
        LoaderOptions options = new LoaderOptions();
        // Every host may merge shared defaults, so YamlTree bounds the expanded size instead.
        options.setMaxAliasesForCollections(Integer.MAX_VALUE);
        options.setNestingDepthLimit(YamlTree.MAX_DEPTH);
        options.setCodePointLimit(InputFile.MAX_BYTES);
        // Nothing is constructed from tags, and YamlTree refuses those it does not know.
        options.setTagInspector(tag -> true);
        Resolver resolver = JSON_START.matcher(source).lookingAt() ? new Resolver() : new AnsibleResolver();
        Composer composer =
                new Composer(new ParserImpl(new StreamReader(new StringReader(source)), options), resolver, options);
        Node root = composer.checkNode() ? composer.getNode() : null;
        if (root != null && composer.checkNode()) {
            int line = composer.getNode().getStartMark().getLine() + 1;
            throw new Failure(Finding.error("yaml-syntax", "the file holds more than one YAML document")
                    .seen("a second document follows a line of ---")
                    .from(new Origin(name, line, ""))
                    .fix("remove that --- line, or move what follows it to a file of its own"));
        }
        return root;
    }

    /** JSON may be indented with tabs and may escape a slash, and snakeyaml takes neither. */
    private static String jsonAsYaml(String text) {
        if (!JSON_START.matcher(text).lookingAt()) {
            return text;
        }
        StringBuilder yaml = new StringBuilder(text.length());
        char quote = 0;
        boolean escaped = false;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (escaped && c == '/') {
                yaml.setLength(yaml.length() - 1);
            } else if (quote == 0 && (c == '"' || c == '\'')) {
                quote = c;
            } else if (c == quote && !escaped) {
                quote = 0;
            }
            yaml.append(quote == 0 && c == '\t' ? ' ' : c);
            escaped = quote == '"' && c == '\\' && !escaped;
        }
        return yaml.toString();
    }

    private static Finding explain(String name, String source, MarkedYAMLException error) {
        Mark mark = error.getProblemMark();
        List<String> lines = source.lines().toList();
        Origin origin = new Origin(name, Math.min(mark.getLine() + 1, lines.size()), "");
        String line = mark.getLine() < lines.size() ? lines.get(mark.getLine()) : "";
        String indent = line.substring(0, line.length() - line.stripLeading().length());
        if (indent.contains("\t") || error.getProblem().contains("(TAB)")) {
            return Finding.error("yaml-syntax", "a tab stands where YAML allows only spaces")
                    .seen("a tab in column " + (line.indexOf('\t') + 1))
                    .from(origin)
                    .fix("replace the tabs with spaces");
        }
        if (line.strip().matches("(```|//|/\\*).*")) {
            return pasted(origin, line.strip().startsWith("`") ? "a Markdown fence" : "a // or /* comment");
        }
        if (lines.get(0).stripLeading().startsWith("//")) {
            return pasted(new Origin(name, 1, ""), "a // or /* comment");
        }
        // The parser notices the damage only on the next line that has a colon.
        for (int number = Math.max(1, origin.line() - 1); number <= origin.line(); number++) {
            if (lines.get(number - 1).contains(YamlTree.NO_BREAK_SPACE)) {
                return YamlTree.noBreakSpace(new Origin(name, number, ""));
            }
        }
        String seen = "column " + (mark.getColumn() + 1) + ": "
                + QUOTED_CONTENT.matcher(error.getProblem()).replaceAll("");
        Mark start = error.getContextMark();
        if (error.getContext() != null && start != null && start.getLine() != mark.getLine()) {
            seen += ", " + error.getContext() + " that starts on line " + (start.getLine() + 1);
        }
        return Finding.error("yaml-syntax", "the file is not valid YAML")
                .seen(seen)
                .from(origin)
                .fix("check the indentation, colons, brackets and quotes here and just above; put a value in"
                        + " single quotes if it contains \": \" or starts with one of * & ! % @ ` { [");
    }

    private static Finding pasted(Origin origin, String what) {
        return Finding.error("yaml-syntax", "the file holds " + what + ", which is neither YAML nor JSON")
                .from(origin)
                .fix("remove that line, or start it with #");
    }
}
