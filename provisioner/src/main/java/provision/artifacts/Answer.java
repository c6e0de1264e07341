package provision.artifacts;

/** A program's exit status, and its stdout and stderr together. */
public record Answer(int status, String text) {}
