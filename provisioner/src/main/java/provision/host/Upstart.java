package provision.host;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.ssh.ShellWords;

/**
 * Services as upstart jobs. They use only the stanzas of upstart 0.6, and do the rest in shell: a {@code limit} or
 * {@code oom} stanza that the host refuses would stop the job for good, and 0.6 keeps no log.
 */
record Upstart() implements InitSystem {
    private static final String LOGS = "/var/log/provision";
    private static final int LOG_BYTES = 20 << 20;
    private static final String MARK = "-- started by upstart";
    private static final Pattern STATUS = Pattern.compile("\\S+ ((\\w+)/([\\w-]+))(?:, process (\\d+))?.*");

    @Override
    public String definitionPath(String service) {
        return "/etc/init/" + service + ".conf";
    }

    @Override
    public String render(ServiceSpec service) {
        return """
                # Written by provision, which undoes edits. Change the inventory instead.
                description "%s"

                start on runlevel [2345]
                stop on runlevel [016]
                respawn
                respawn limit unlimited
                kill timeout 30
                """.formatted(service.description().replaceAll("[\"\\\\\\n]", " "))
                + section("pre-start script", before(service))
                + section("script", main(service))
                + section("post-stop script", List.of(body("upstart-job-after"), "exit 0"));
    }

    private static List<String> before(ServiceSpec service) {
        String log = logPath(service.name());
        List<String> lines = new ArrayList<>(List.of(
                "mkdir -p /var/run/provision " + LOGS,
                "(umask 027 && touch " + log + ")",
                "[ ! -w " + log + " ] || exec >>" + log + " 2>&1",
                "[ -e /var/run/provision/$UPSTART_JOB.ends ] || echo \"" + MARK + " at $(date)\"",
                ("set -- " + ShellWords.join(service.after())).strip(),
                body("upstart-job-before") + (service.ownsContainers() ? body("upstart-job-kernel") : ""),
                body("upstart-job-cgroups")));
        service.account()
                .ifPresent(account -> account.handover().forEach(command -> lines.add(ShellWords.join(command))));
        lines.add("exit 0");
        return lines;
    }

    private static List<String> main(ServiceSpec service) {
        String log = logPath(service.name());
        List<String> lines = new ArrayList<>(List.of(
                "[ ! -w " + log + " ] || exec >>" + log + " 2>&1",
                "echo $$ >/var/run/provision/$UPSTART_JOB.pid",
                "ulimit -n 1048576 2>/dev/null || ulimit -n \"$(ulimit -H -n)\""));
        lines.addAll(List.of(
                "set -- " + ServiceSpec.OOM_SCORE,
                body("upstart-job-shield"),
                "set -- " + log + " " + LOG_BYTES + " "
                        + service.lifespan().map(Duration::toMinutes).orElse(0L),
                body("upstart-job-watch")));
        if (!service.secrets().isEmpty()) {
            lines.add("set -a && . " + service.secretsPath() + " && set +a");
        }
        if (Stream.concat(service.command().stream(), service.environment().values().stream())
                .anyMatch(word -> word.contains("\n"))) {
            lines.add("newline=$(printf '\\n.') && newline=${newline%.}");
        }
        new TreeMap<>(service.environment()).forEach((name, value) -> lines.add("export " + name + "=" + quote(value)));
        // The stanza "setuid" came with upstart 1.4, and su would stay as the job's process.
        String user = service.account()
                .map(account -> "chroot --userspec=%1$s:%1$s --groups=%1$s / ".formatted(account.user()))
                .orElse("");
        lines.add("exec " + user
                + service.command().stream()
                        .map(word -> service.secrets().spell(word, Upstart::quote))
                        .collect(Collectors.joining(" \\\n  ")));
        return lines;
    }

    /** Upstart takes the indentation off a script's lines, and ends it at "end script" even within quotes. */
    private static String quote(String word) {
        return ShellWords.quote(word).replace("\n", "'\"$newline\"'");
    }

    /** Upstart runs scripts under {@code sh -e}, and gives a job up when one before or after it fails. */
    private static String section(String stanza, List<String> parts) {
        return Stream.concat(Stream.of("set +e"), parts.stream())
                .flatMap(part -> Stream.of(part.stripTrailing().split("\n", -1)))
                .map(line -> "    " + line + "\n")
                .collect(Collectors.joining("", "\n" + stanza + "\n", "end script\n"));
    }

    private static String body(String script) {
        return Script.source(script).replaceFirst("#!.*\n", "");
    }

    private static String logPath(String service) {
        return LOGS + "/" + service + ".log";
    }

    @Override
    public Map<String, String> sharedFiles() {
        return Map.of("/etc/logrotate.d/provision", """
                # Written by provision. The daemons keep their logs open, so these are copied and emptied.
                %s/*.log {
                    daily
                    rotate 7
                    missingok
                    notifempty
                    copytruncate
                    compress
                    delaycompress
                }
                """.formatted(LOGS));
    }

    @Override
    public Probe<ServiceState> state(String service) {
        return Probe.of(Script.of("upstart-state", service), Upstart::parse);
    }

    private static ServiceState parse(String text) {
        Fields job = Fields.parse(text, '=');
        Matcher status = STATUS.matcher(job.one("Status"));
        if (!status.matches()) {
            throw new IllegalArgumentException("initctl said: " + job.one("Status"));
        }
        // In any other state the process is that of the pre-start or post-stop script.
        boolean running = status.group(1).equals("start/running") && status.group(4) != null;
        boolean stopped = status.group(2).equals("stop");
        int restarts = job.one("Ends").isEmpty() ? 0 : Integer.parseInt(job.one("Ends"));
        return new ServiceState(
                running ? Long.parseLong(status.group(4)) : 0,
                stopped,
                job.one("Manual").isEmpty(),
                restarts,
                running ? ServiceState.arguments(job.one("Command")) : List.of(),
                status.group(1)
                        + (job.one("Ending").isEmpty() ? "" : ", " + job.one("Ending"))
                        + (job.one("OutOfMemory").isEmpty() ? "" : ", out of memory")
                        + (restarts > 0 ? ", restarts: " + restarts : ""));
    }

    @Override
    public Probe<String> log(String service) {
        return Probe.text(Script.of("upstart-log", logPath(service), MARK));
    }

    @Override
    public String logCommand(String service) {
        return "less " + logPath(service);
    }

    @Override
    public String overridesCommand(String service) {
        return "cat /etc/init/" + service + ".override";
    }

    @Override
    public String disableCommand(List<String> services) {
        return services.stream()
                .map(job -> "initctl stop " + job + "; mv " + definitionPath(job) + " " + definitionPath(job) + ".off")
                .collect(Collectors.joining("; "));
    }

    @Override
    public Script restart(List<String> services) {
        return Script.of("upstart-enable", services).followedBy("upstart-restart");
    }

    @Override
    public Script enable(String service) {
        return Script.of("upstart-enable", service);
    }

    @Override
    public Script stop(List<String> services) {
        return Script.of("upstart-stop", services);
    }

    @Override
    public Script remove(List<String> services) {
        return Script.of("upstart-remove", services);
    }

    @Override
    public String cgroupDriver() {
        return "cgroupfs";
    }
}
