package provision.report;

import provision.engine.Result;

/** What a cell of the grid can say. The words carry the meaning; colour only repeats it. */
enum Mark {
    NONE("", "", ""),
    PENDING(".", ".", "2"),
    RUNNING("", "", "1;36"),
    STOPPED("stopped", "stop", "35"),
    OK("ok", "ok", "32"),
    CHANGED("changed", "chg", "33"),
    WOULD_CHANGE("differs", "diff", "33"),
    FAILED("FAILED", "FAIL", "1;31"),
    BLOCKED("blocked", "blkd", "35"),
    SKIPPED("skipped", "skip", "2");

    static final int WHOLE = 7;
    static final int SHORT = 4;

    private final String whole;
    private final String abbreviated;
    private final String colour;

    Mark(String whole, String abbreviated, String colour) {
        this.whole = whole;
        this.abbreviated = abbreviated;
        this.colour = colour;
    }

    static Mark of(Result result) {
        return switch (result) {
            case OK -> OK;
            case CHANGED -> CHANGED;
            case WOULD_CHANGE -> WOULD_CHANGE;
            case FAILED -> FAILED;
            case BLOCKED -> BLOCKED;
            case SKIPPED -> SKIPPED;
        };
    }

    boolean isOpen() {
        return this == PENDING || this == RUNNING || this == STOPPED;
    }

    boolean hasPassed() {
        return this == OK || this == CHANGED || this == WOULD_CHANGE || this == SKIPPED;
    }

    String word(boolean inFull) {
        return inFull ? whole : abbreviated;
    }

    String paint(String text) {
        return colour.isEmpty() ? text : "\033[" + colour + "m" + text + "\033[0m";
    }
}
