package provision.access;

import java.util.List;
import provision.checks.ApiQuestion;
import provision.components.Grant;
import provision.kube.RoleBinding;
import provision.plan.Check;
import provision.stages.KeyErrand;

/** {@code access list}. */
public final class AccessList extends KeyErrand {
    private volatile List<Grant> found = List.of();

    public List<Grant> found() {
        return found;
    }

    @Override
    public String name() {
        return "access";
    }

    @Override
    protected List<Check> checks() {
        return List.of(new ApiQuestion(RoleBinding.ALL, (site, seen) -> {
            found = Grant.among(RoleBinding.all(seen));
            return List.of();
        }));
    }
}
