package provision.cluster;

import java.util.List;
import provision.inventory.Value;
import provision.ssh.ShellWords;

/** Splits a setting into words as Ansible does: by a shell's quoting rules, with no expansion. */
final class ShellSplit {
    private ShellSplit() {}

    static List<String> split(Setting setting) {
        String text = setting.value() instanceof Value.Scalar scalar
                ? setting.with(scalar.text().replace('\n', ' ')).text()
                : setting.text();
        return ShellWords.split(text).orElseThrow(() -> setting.invalid("words in which every quote is closed"));
    }
}
