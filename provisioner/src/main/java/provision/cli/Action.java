package provision.cli;

import provision.engine.Request;

/** One command of the command line, with its parsed options. */
interface Action {
    CommonOptions options();

    /** The command as typed, without the common options. */
    String typed();

    /** Most commands change nothing on a host. */
    default Request.Mode mode() {
        return Request.Mode.PREFLIGHT;
    }

    /** Throws a failure that describes options which cannot work. */
    default void validate() {
        options().validate(true);
    }

    /** Ends the session and returns the exit code. */
    int run(Workspace workspace, Session session);
}
