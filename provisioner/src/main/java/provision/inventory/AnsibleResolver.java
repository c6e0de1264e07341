package provision.inventory;

import java.util.regex.Pattern;
import org.yaml.snakeyaml.nodes.NodeId;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.resolver.Resolver;

/** Takes for a fraction only what Ansible's YAML reader does, to which {@code 1e3} and {@code -.5} are text. */
final class AnsibleResolver extends Resolver {
    private static final Pattern FRACTION =
            Pattern.compile("(?:[-+]?\\d[\\d_]*+\\.[\\d_]*+|\\.\\d[\\d_]*+)(?:[eE][-+]\\d++)?"
                    + "|[-+]?\\d[\\d_]*+(?::[0-5]?\\d)++\\.[\\d_]*+|[-+]?\\.(?:inf|Inf|INF)|\\.(?:nan|NaN|NAN)");

    @Override
    public Tag resolve(NodeId kind, String value, boolean implicit) {
        Tag tag = super.resolve(kind, value, implicit);
        return tag.equals(Tag.FLOAT) && !FRACTION.matcher(value).matches() ? Tag.STR : tag;
    }
}
