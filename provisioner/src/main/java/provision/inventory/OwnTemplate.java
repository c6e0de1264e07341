package provision.inventory;

import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import provision.diagnostic.Origin;
import provision.io.JarText;

/** Renders a template that ships in the jar. It sees the given values, and no inventory. */
public final class OwnTemplate implements Template.Names {
    private final Map<String, Object> values;
    private final TemplateBudget budget = new TemplateBudget();

    private OwnTemplate(Map<String, Object> values) {
        this.values = values;
    }

    /** The file of this name below {@code resources/provision}, rendered. */
    public static String render(String name, Map<String, Object> values) {
        Origin origin = new Origin(name, 0, "");
        OwnTemplate names = new OwnTemplate(values);
        names.budget.begin(origin);
        return new Template(JarText.read(name), origin, names).text();
    }

    @Override
    public Object get(String name) {
        return values.getOrDefault(name, Undefined.key(name));
    }

    @Override
    public String file(Path path) {
        throw new IllegalStateException("a template of ours reads " + path);
    }

    @Override
    public Set<String> defined() {
        return values.keySet();
    }

    @Override
    public boolean secret() {
        return false;
    }

    @Override
    public void printed(String text) {}

    @Override
    public void entry(String key, String value) {}

    @Override
    public TemplateBudget budget() {
        return budget;
    }
}
