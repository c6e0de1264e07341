package provision.report;

import java.util.Optional;

/** The terminal behind stdout, as far as a {@link Screen} needs to know it. */
public interface Window {
    /** Empty unless stdout is a terminal that may be redrawn. Asking may start a process. */
    Optional<Size> measure();

    /** From now on, tells the screen when to redraw, and when the terminal was resized or used by others. */
    void drive(Screen screen);

    record Size(int columns, int rows) {}
}
