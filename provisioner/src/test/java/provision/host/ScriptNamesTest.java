package provision.host;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.ConditionalExpressionTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;

/**
 * Works out from the source every name that a script is asked for by. It follows constants, parameters, joined strings
 * and enums' names, and fails on any other expression, so that no caller escapes it.
 */
class ScriptNamesTest {
    private static final Pattern BY_PATH = Pattern.compile("\"scripts/([^\"]+)\\.sh\"");

    private final JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    private final Map<Path, String> sources = new TreeMap<>();
    private final Map<Path, List<TreePath>> parsed = new HashMap<>();

    @Test
    void theScriptsThatAreNamedAreTheScriptsThatExist() throws IOException {
        try (Stream<Path> files = Files.walk(Path.of("src/main/java"))) {
            for (Path file :
                    files.filter(path -> path.toString().endsWith(".java")).toList()) {
                sources.put(file, Files.readString(file));
            }
        }
        assertThat(sources.keySet())
                .as("method references, whose arguments cannot be followed")
                .noneMatch(file -> Pattern.compile("\\bScript::(of|source)|::followedBy")
                        .matcher(sources.get(file))
                        .find());
        Set<String> named = new TreeSet<>();
        sources.values().forEach(text -> BY_PATH.matcher(text).results().forEach(match -> named.add(match.group(1))));
        nodes("\\bScript\\.(of|source)\\(|followedBy\\(|class Script\\b")
                .filter(ScriptNamesTest::takesAScriptsName)
                .forEach(call -> named.addAll(argument(call, 0)));

        try (Stream<Path> scripts = Files.list(Path.of("src/main/resources/provision/scripts"))) {
            for (Path script : scripts.toList()) {
                Files.readAllLines(script).stream()
                        .filter(line -> line.startsWith("# uses: "))
                        .forEach(line -> named.add(line.substring("# uses: ".length())));
            }
        }
        try (Stream<Path> scripts = Files.list(Path.of("src/main/resources/provision/scripts"))) {
            assertThat(named)
                    .containsExactlyInAnyOrderElementsOf(
                            scripts.map(file -> file.getFileName().toString().replaceFirst("\\.sh$", ""))
                                    .toList());
        }
    }

    /** Within Script itself only a literal is a new name; the rest came from a caller. */
    private static boolean takesAScriptsName(TreePath node) {
        if (!(node.getLeaf() instanceof MethodInvocationTree call)) {
            return false;
        }
        String method = call.getMethodSelect().toString();
        return owner(node).getSimpleName().contentEquals("Script")
                ? method.equals("source") && call.getArguments().get(0) instanceof LiteralTree
                : method.matches("Script\\.(of|source)") || method.endsWith(".followedBy");
    }

    private List<String> argument(TreePath call, int index) {
        return values(((MethodInvocationTree) call.getLeaf()).getArguments().get(index), call);
    }

    private List<String> values(ExpressionTree expression, TreePath place) {
        String text = expression.toString();
        List<String> values = List.of();
        if (expression instanceof LiteralTree literal) {
            values = List.of(literal.getValue().toString());
        } else if (expression instanceof BinaryTree sum) {
            values = values(sum.getLeftOperand(), place).stream()
                    .flatMap(start ->
                            values(sum.getRightOperand(), place).stream().map(start::concat))
                    .toList();
        } else if (expression instanceof ConditionalExpressionTree choice) {
            values = Stream.of(choice.getTrueExpression(), choice.getFalseExpression())
                    .flatMap(branch -> values(branch, place).stream())
                    .toList();

        } else if (text.matches("(\\w+\\.)?[A-Z_]+")) {
            values = constant(text, place);
        } else if (text.matches("\\w+")) {
            values = parameter(text, place);
        }
        assertThat(values)
                .as(
                        "the script names that %s stands for in %s; write them as literals",
                        text, owner(place).getSimpleName())
                .isNotEmpty();
        return values;
    }

    private List<String> constant(String reference, TreePath place) {
        String name = reference.replaceFirst(".*\\.", "");
        String type = reference.contains(".")
                ? reference.replaceFirst("\\..*", "")
                : owner(place).getSimpleName().toString();
        return nodes("String " + name + " =")
                .flatMap(node -> node.getLeaf() instanceof VariableTree field
                                && field.getName().contentEquals(name)
                                && owner(node).getSimpleName().contentEquals(type)
                        ? values(field.getInitializer(), node).stream()
                        : Stream.empty())
                .toList();
    }

    /** What the callers of the method around this place pass for one of its parameters. */
    private List<String> parameter(String name, TreePath place) {
        MethodTree method = around(place, MethodTree.class).findFirst().orElseThrow();
        int index = method.getParameters().stream()
                .map(each -> each.getName().toString())
                .toList()
                .indexOf(name);
        ClassTree owner = owner(place);
        String qualified = owner.getSimpleName() + "." + method.getName();
        return nodes(Pattern.quote(qualified + "(") + "|(class|enum|record|interface) " + owner.getSimpleName() + "\\b")
                .filter(node -> index >= 0
                        && node.getLeaf() instanceof MethodInvocationTree call
                        && call.getArguments().size() == method.getParameters().size()
                        && call.getMethodSelect()
                                .toString()
                                .equals(owner(node) == owner ? method.getName().toString() : qualified))
                .flatMap(call -> argument(call, index).stream())
                .toList();
    }

    /** The top-level class. */
    private static ClassTree owner(TreePath place) {
        return (ClassTree) place.getCompilationUnit().getTypeDecls().get(0);
    }

    private static <T> Stream<T> around(TreePath place, Class<T> kind) {
        return StreamSupport.stream(place.spliterator(), false)
                .filter(kind::isInstance)
                .map(kind::cast);
    }

    /** The calls and variables of the files that hold this pattern. The others are not worth parsing. */
    private Stream<TreePath> nodes(String pattern) {
        Predicate<String> holds = Pattern.compile(pattern).asPredicate();
        List<Path> files = sources.keySet().stream()
                .filter(file -> holds.test(sources.get(file)))
                .toList();
        parse(files.stream().filter(file -> !parsed.containsKey(file)).toList());
        return files.stream().flatMap(file -> parsed.get(file).stream());
    }

    private void parse(List<Path> files) {
        if (files.isEmpty()) {
            return;
        }
        try (StandardJavaFileManager manager = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8)) {
            JavacTask task = (JavacTask) compiler.getTask(
                    null, manager, null, List.of("-proc:none"), null, manager.getJavaFileObjectsFromPaths(files));
            Iterator<Path> names = files.iterator();
            for (CompilationUnitTree unit : task.parse()) {
                List<TreePath> nodes = new ArrayList<>();
                new TreePathScanner<Void, Void>() {
                    @Override
                    public Void scan(Tree tree, Void unused) {
                        if (tree instanceof MethodInvocationTree || tree instanceof VariableTree) {
                            nodes.add(new TreePath(getCurrentPath(), tree));
                        }
                        return super.scan(tree, unused);
                    }
                }.scan(new TreePath(unit), null);
                parsed.put(names.next(), nodes);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
