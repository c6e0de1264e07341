package provision.report;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A terminal that knows only the codes that a screen may send, and refuses what would garble a real one. */
final class Emulator implements Window {
    private static final Pattern TOKEN = Pattern.compile("\\x1b\\[(A|2K|\\?7[lh]|[0-9;]+m)|(?s:.)");

    private final List<StringBuilder> lines = new ArrayList<>(List.of(new StringBuilder()));
    private Size size;
    private int row;
    private boolean atStart = true;
    private boolean wraps = true;
    int measured;

    Emulator(int columns, int rows) {
        size = new Size(columns, rows);
    }

    @Override
    public Optional<Size> measure() {
        measured++;
        return Optional.of(size);
    }

    @Override
    public void drive(Screen screen) {}

    void resize(int columns, int rows) {
        size = new Size(columns, rows);
    }

    void write(String text) {
        Matcher token = TOKEN.matcher(text);
        while (token.find()) {
            if (token.group(1) == null) {
                put(token.group());
            } else {
                obey(token.group(1));
            }
        }
        require(wraps, "wrapping was left off");
    }

    /** All that it shows, with what has scrolled away. */
    String text() {
        return String.join("\n", lines).stripTrailing() + "\n";
    }

    private void obey(String code) {
        if (code.equals("A")) {
            row--;
            require(row >= Math.max(0, lines.size() - size.rows()), "the cursor left the window");
        } else if (code.equals("2K")) {
            lines.get(row).setLength(0);
        } else if (code.startsWith("?7")) {
            wraps = code.endsWith("h");
        }
    }

    private void put(String character) {
        StringBuilder line = lines.get(row);
        if (character.equals("\n") && ++row == lines.size()) {
            lines.add(new StringBuilder());
        }
        if (character.equals("\n") || character.equals("\r")) {
            atStart = true;
            return;
        }
        require(!Character.isISOControl(character.charAt(0)), "a control character came through");
        require(!atStart || line.isEmpty(), "text was overwritten: " + line);
        atStart = false;
        line.append(character);
        int width = line.codePoints()
                .map(point -> Character.isIdeographic(point) ? 2 : 1)
                .sum();
        require(wraps || width < size.columns(), "too wide: " + line);
    }

    private static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new AssertionError(otherwise);
        }
    }
}
