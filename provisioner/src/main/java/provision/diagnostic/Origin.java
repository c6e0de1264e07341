package provision.diagnostic;

/** Where a value was written. The line is 0 where there is none, and the variable may be empty. */
public record Origin(String file, int line, String variable) {
    @Override
    public String toString() {
        return file + (line > 0 ? ":" + line : "") + (variable.isEmpty() ? "" : " (" + variable + ")");
    }
}
