package provision.ssh;

/** What a script printed, without anything that the login shell or sudo added. */
public record Output(int status, String stdout, String stderr) {
    public boolean ok() {
        return status == 0;
    }

    /** The best short account of a failure. */
    public String complaint() {
        String text = stderr.isBlank() ? stdout.strip() : stderr.strip();
        if (status == 124) {
            return text.isEmpty() ? "it did not end in time" : "it did not end in time: " + text;
        }
        return text.isEmpty() ? "exit status " + status : text;
    }
}
