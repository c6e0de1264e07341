package provision.inventory;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Every place that a host's variables come from, in Ansible's order. */
record Precedence(GroupTree tree, VariableFolder groupVars, VariableFolder hostVars, Map<String, Variable> extra) {
    Map<String, Variable> variables(String name, GroupTree.Member host, Set<String> groups) {
        List<String> weakestFirst = groups.stream().sorted(tree.precedence()).toList();
        Map<String, Variable> variables = new LinkedHashMap<>();
        weakestFirst.forEach(group -> variables.putAll(tree.variablesOf(group)));
        // It orders the groups, and their hosts do not inherit it.
        variables.remove("ansible_group_priority");
        // The first is all, whose files are weaker than any other group's beside any source.
        variables.putAll(groupVars.of(weakestFirst.subList(0, 1)));
        variables.putAll(groupVars.of(weakestFirst.subList(1, weakestFirst.size())));
        variables.putAll(host.variables());
        variables.putAll(hostVars.of(List.of(name)));
        variables.putAll(extra);
        return variables;
    }
}
