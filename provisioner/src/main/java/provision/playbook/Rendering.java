package provision.playbook;

import provision.inventory.Inventory;
import provision.inventory.Scope;
import provision.inventory.Value;
import provision.inventory.Variable;

/** Renders a file's content with one host's variables. */
final class Rendering {
    private Rendering() {}

    static Content of(Value.Scalar template, Inventory.Host host) {
        if (template.type() == Value.Type.LITERAL) {
            return Content.of(template.text());
        }
        if (template.type() == Value.Type.VAULT) {
            Value plain = host.scope()
                    .evaluate(new Variable(template, template.origin()))
                    .value();
            return Content.of(((Value.Scalar) plain).text()).asSecret();
        }
        Scope.Rendered rendered = host.scope().render(template.text(), template.origin());
        return rendered.secret() ? Content.of(rendered.text()).asSecret() : Content.of(rendered.text());
    }
}
