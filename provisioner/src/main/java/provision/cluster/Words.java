package provision.cluster;

import java.util.ArrayList;
import java.util.List;
import provision.inventory.Value;

/** Splits a setting into words as Ansible does: by a shell's quoting rules, with no expansion. */
final class Words {
    private Words() {}

    static List<String> split(Setting setting) {
        String text = setting.value() instanceof Value.Scalar scalar
                ? setting.with(scalar.text().replace('\n', ' ')).text()
                : setting.text();
        List<String> words = new ArrayList<>();
        StringBuilder word = new StringBuilder();
        boolean inWord = false;
        char quote = 0;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (quote == 0 && Character.isWhitespace(c)) {
                if (inWord) {
                    words.add(word.toString());
                    word.setLength(0);
                }
                inWord = false;
                continue;
            }
            inWord = true;
            boolean escape = c == '\\' && i + 1 < text.length();
            if (escape && (quote == 0 || (quote == '"' && "\"\\".indexOf(text.charAt(i + 1)) >= 0))) {
                word.append(text.charAt(++i));
            } else if (c == quote) {
                quote = 0;
            } else if (quote == 0 && (c == '"' || c == '\'')) {
                quote = c;
            } else {
                word.append(c);
            }
        }
        if (quote != 0) {
            throw setting.invalid("words in which every quote is closed");
        }
        if (inWord) {
            words.add(word.toString());
        }
        return List.copyOf(words);
    }
}
