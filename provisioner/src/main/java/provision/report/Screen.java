package provision.report;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Stdout and stderr, with an optional footer that is redrawn below whatever they get. Until it is {@link #open()}ed it
 * only passes lines on. The cursor rests below the footer and no mode outlasts a write, so a kill leaves nothing to mend.
 */
public final class Screen {
    private static final String UP = "\033[A";
    private static final String CLEAR_LINE = "\033[2K";
    /** Under a flood of lines, the footer is put back only this often between two frames. */
    private static final int RESTORES = 8;

    private final Consumer<String> out;
    private final Consumer<String> err;
    private final Window window;
    private final List<Runnable> held = new ArrayList<>();
    private Window.@Nullable Size size;
    private @Nullable Function<Window.Size, List<String>> footer;
    private List<String> drawn = List.of();
    private int restores;
    private int questions;
    private volatile boolean stale;

    /** The sinks write text as it is, and at once. */
    public Screen(Consumer<String> out, Consumer<String> err, Window window) {
        this.out = out;
        this.err = err;
        this.window = window;
    }

    /** Whether a footer can be shown. */
    public synchronized boolean open() {
        if (size == null) {
            size = window.measure().orElse(null);
            if (size != null) {
                window.drive(this);
            }
        }
        return size != null;
    }

    public void out(String line) {
        print(out, line);
    }

    public void err(String line) {
        print(err, line);
    }

    /** Leaves the terminal to a question. Lines that come meanwhile follow its answer. */
    public <T> T during(Supplier<T> question) {
        synchronized (this) {
            draw(List.of());
            questions++;
        }
        try {
            return question.get();
        } finally {
            synchronized (this) {
                questions = Math.max(0, questions - 1);
                release();
            }
        }
    }

    /** Removes the footer, and prints what an unanswered question still holds back. */
    public synchronized void close() {
        hide();
        questions = 0;
        release();
    }

    synchronized void show(Function<Window.Size, List<String>> lines) {
        footer = lines;
    }

    synchronized void hide() {
        footer = null;
        draw(List.of());
    }

    /** The room for a footer. The last row is the cursor's, and some terminals wrap on reaching the last column. */
    synchronized Window.Size room() {
        if (stale) {
            stale = false;
            size = window.measure().orElse(size);
        }
        return size == null ? new Window.Size(0, 0) : new Window.Size(size.columns() - 1, size.rows() - 1);
    }

    synchronized void redraw() {
        restores = 0;
        if (footer != null && questions == 0) {
            Window.Size room = room();
            draw(footer.apply(room).stream().limit(room.rows()).toList());
        }
    }

    void resized() {
        stale = true;
    }

    /** Another program has written below the footer, so erasing upwards would hit its text. */
    synchronized void disturbed() {
        drawn = List.of();
        stale = true;
    }

    private synchronized void print(Consumer<String> sink, String line) {
        if (size != null && questions > 0) {
            held.add(() -> print(sink, line));
            return;
        }
        List<String> lines = drawn;
        draw(List.of());
        sink.accept(line + "\n");
        if (!stale && restores++ < RESTORES) {
            draw(lines);
        }
    }

    private void release() {
        List<Runnable> lines = List.copyOf(held);
        held.clear();
        lines.forEach(Runnable::run);
    }

    /** Lines are overwritten in place, since clearing them all first flickers. */
    private void draw(List<String> lines) {
        if (lines.equals(drawn)) {
            return;
        }
        // The terminal echoes ^C and typed text on the cursor's row.
        StringBuilder text = new StringBuilder("\r" + CLEAR_LINE);
        for (int row = drawn.size(); row > 0; row--) {
            text.append(UP).append(row > lines.size() ? CLEAR_LINE : "");
        }
        // With wrapping off, a character that is wider than we think cannot spoil the count of rows.
        text.append("\033[?7l");
        lines.forEach(line -> text.append(CLEAR_LINE).append(line).append('\n'));
        out.accept(text.append("\033[?7h").toString());
        drawn = lines;
    }
}
