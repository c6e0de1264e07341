package provision.host;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Services as systemd units. */
record Systemd() implements InitSystem {
    private static final String SWAPPINESS = "/sys/fs/cgroup/memory/system.slice/%n/memory.swappiness";
    private static final Pattern PLAIN = Pattern.compile("[A-Za-z0-9_@+=:,./-]+");

    @Override
    public String definitionPath(String service) {
        return "/etc/systemd/system/" + service + ".service";
    }

    @Override
    public String render(ServiceSpec service) {
        List<String> lines = new ArrayList<>();
        lines.add("# Written by provision, which undoes edits. Change the inventory instead.");
        lines.add("[Unit]");
        lines.add("Description=" + service.description());
        lines.add("Wants=network-online.target");
        lines.add("After=network-online.target"
                + service.after().stream().map(name -> " " + name + ".service").collect(Collectors.joining()));
        lines.add("StartLimitIntervalSec=0");
        lines.add("");
        lines.add("[Service]");
        new TreeMap<>(service.environment())
                .forEach((name, value) -> lines.add("Environment=" + quote(name + "=" + value)));
        if (!service.secrets().isEmpty()) {
            lines.add("EnvironmentFile=" + service.secretsPath());
        }
        // cgroup v1 has no limit for swap alone, and systemd no setting for its swappiness.
        lines.add("ExecStartPre=-/bin/sh -c '[ ! -e %1$s ] || echo 0 >%1$s'".formatted(SWAPPINESS));
        if (service.ownsContainers()) {
            String script = Script.source("systemd-unit-devices").replaceAll("(?m)^(#.*\\n| +)", "");
            lines.add("ExecStartPre=-/bin/sh -c " + argument(script.strip()));
        }
        service.account().ifPresent(account -> {
            account.handover()
                    .forEach(command -> lines.add("ExecStartPre=-"
                            + command.stream().map(Systemd::argument).collect(Collectors.joining(" "))));
            // The prefix "+" says the same, but only from systemd 231.
            lines.addAll(List.of("PermissionsStartOnly=yes", "User=" + account.user(), "Group=" + account.user()));
        });
        // "$" is expanded in a command's arguments, but neither in its path nor in Environment=.
        lines.add("ExecStart=" + quote(service.command().get(0))
                + service.command().stream()
                        .skip(1)
                        .map(word -> " \\\n  " + service.secrets().spell(word, Systemd::argument))
                        .collect(Collectors.joining()));
        lines.addAll(List.of("Restart=always", "RestartSec=2", "TimeoutStopSec=30", "LimitNOFILE=1048576"));
        lines.addAll(List.of("OOMScoreAdjust=" + ServiceSpec.OOM_SCORE, "MemoryAccounting=yes", "MemorySwapMax=0"));
        if (!service.peers().isEmpty()) {
            lines.addAll(List.of("IPAddressDeny=any", "IPAddressAllow=" + String.join(" ", service.peers())));
        }
        service.lifespan().ifPresent(time -> lines.add("RuntimeMaxSec=" + time.toHours() + "h"));
        if (service.ownsContainers()) {
            lines.addAll(List.of("Delegate=yes", "KillMode=process", "TasksMax=infinity"));
        }
        lines.addAll(List.of("", "[Install]", "WantedBy=multi-user.target", ""));
        return String.join("\n", lines);
    }

    private static String argument(String word) {
        return quote(word.replace("$", "$$"));
    }

    private static String quote(String word) {
        if (PLAIN.matcher(word).matches()) {
            return word;
        }
        return '"'
                + word.replace("\\", "\\\\")
                        .replace("\"", "\\\"")
                        .replace("%", "%%")
                        .replace("\n", "\\n")
                        .replace("\r", "\\r")
                        .replace("\t", "\\t")
                + '"';
    }

    @Override
    public Map<String, String> sharedFiles() {
        return Map.of();
    }

    @Override
    public Probe<ServiceState> state(String service) {
        return Probe.of(Script.of("systemd-state", service), Systemd::parse);
    }

    private static ServiceState parse(String text) {
        Fields unit = Fields.parse(text, '=');

        String ending =
                switch (unit.one("ExecMainCode")) {
                    case "1" -> ", exited with status " + unit.one("ExecMainStatus");
                    case "2", "3" -> ", killed by signal " + unit.one("ExecMainStatus");
                    default -> "";
                };
        int restarts = unit.one("NRestarts").isEmpty() ? 0 : Integer.parseInt(unit.one("NRestarts"));
        return new ServiceState(
                Long.parseLong(unit.one("MainPID")),
                // A unit that crashed is "failed" or "activating".
                unit.one("ActiveState").equals("inactive"),
                unit.one("UnitFileState").equals("enabled"),
                restarts,
                ServiceState.arguments(unit.one("Command")),
                unit.one("ActiveState") + " (" + unit.one("SubState") + ")" + ending
                        + (unit.one("Result").equals("oom-kill") ? ", out of memory" : "")
                        + (restarts > 0 ? ", restarts: " + restarts : ""));
    }

    @Override
    public Probe<String> log(String service) {
        return Probe.text(Script.of("systemd-log", service));
    }

    @Override
    public String logCommand(String service) {
        return "journalctl -u " + service;
    }

    @Override
    public String overridesCommand(String service) {
        return "systemctl cat " + service;
    }

    @Override
    public String disableCommand(List<String> services) {
        return "systemctl disable --now " + String.join(" ", services);
    }

    @Override
    public Script restart(List<String> services) {
        return Script.of("systemd-restart", services);
    }

    @Override
    public Script enable(String service) {
        return Script.of("systemd-enable", service);
    }

    @Override
    public Script stop(List<String> services) {
        return Script.of("systemd-stop", services);
    }

    @Override
    public Script remove(List<String> services) {
        return Script.of("systemd-remove", services);
    }

    @Override
    public String cgroupDriver() {
        return "systemd";
    }
}
