package provision.inventory;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a template hands to a filter, a test or a method. */
record Call(@Nullable Object input, List<@Nullable Object> arguments, Map<String, @Nullable Object> named) {
    /** The argument at this position or of this name. */
    @Nullable
    Object get(int position, String name) {
        return position < arguments.size() ? arguments.get(position) : named.get(name);
    }

    String text(int position, String name) {
        return PlainData.text(get(position, name));
    }

    String text() {
        return PlainData.text(input);
    }
}
