package provision.engine;

import java.time.Clock;
import java.time.temporal.ChronoUnit;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.host.Fields;

/**
 * The run that a lease names.
 *
 * @param token what tells it from every other run
 * @param processes names the table in which its pid is valid
 * @param began tells its process from a later one with the same pid
 */
record Holder(
        String token,
        String user,
        String controller,
        String pid,
        String processes,
        String began,
        String command,
        String since) {

    static Holder thisRun(Processes table, String command, Clock clock) {
        String pid = Long.toString(ProcessHandle.current().pid());
        return new Holder(
                UUID.randomUUID().toString(),
                System.getProperty("user.name"),
                table.hostName(),
                pid,
                table.identity(),
                table.began(pid).orElse(""),
                command,
                clock.instant().truncatedTo(ChronoUnit.SECONDS).toString());
    }

    static Holder parse(Fields lease) {
        return new Holder(
                lease.one("token"),
                lease.one("user"),
                lease.one("controller"),
                lease.one("pid"),
                lease.one("processes"),
                lease.one("began"),
                lease.one("command"),
                lease.one("since"));
    }

    /** Without the token, which lease.sh writes. */
    String render() {
        return Stream.of(
                        "user " + user,
                        "controller " + controller,
                        "pid " + pid,
                        "processes " + processes,
                        "began " + began,
                        "command " + command,
                        "since " + since)
                .map(Holder::oneLine)
                .collect(Collectors.joining("\n"));
    }

    static String oneLine(String text) {
        return text.replaceAll("\\p{Cntrl}", " ");
    }

    /** Whether the other is certainly dead. Only a run that shares its table of processes can tell. */
    boolean outlives(Holder other, Processes table) {
        return !processes.isEmpty()
                && processes.equals(other.processes)
                && !other.began.isEmpty()
                && other.pid.matches("\\d{1,9}")
                && (user.equals(other.user) || table.showsOtherUsers())
                && !table.began(other.pid).orElse("").equals(other.began);
    }

    String describe() {
        return user + " on " + controller + ", process " + pid + ", since " + since + ": " + command;
    }
}
