package provision.host;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import provision.ssh.Output;

/**
 * Probes of single files, asked as one: two processes for each file are most of what looking at a host costs. Whatever
 * is not plain and certain is left unanswered, for the file's own probe.
 */
record FileSet(List<Script> singles, boolean content) {
    private static final int FEWEST = 3;
    private static final int MOST = 200;
    private static final int WHOLE_BYTES = 1 << 20;
    private static final Output ABSENT = new Output(66, "", "");

    /** The sets that are worth it among these scripts. */
    static List<FileSet> among(Iterable<Script> scripts) {
        List<Script> read = new ArrayList<>();
        List<Script> summed = new ArrayList<>();
        for (Script script : scripts) {
            if (script.name().equals("file")) {
                (script.arguments().size() > 1 ? read : summed).add(script);
            }
        }
        List<FileSet> sets = new ArrayList<>();
        for (boolean content : List.of(true, false)) {
            List<Script> all = content ? read : summed;
            for (int from = 0; from + FEWEST <= all.size(); from += MOST) {
                sets.add(new FileSet(all.subList(from, Math.min(all.size(), from + MOST)), content));
            }
        }
        return sets;
    }

    Script script() {
        List<String> arguments = new ArrayList<>(List.of(content ? "content" : "sum"));
        singles.forEach(single -> arguments.add(single.arguments().get(0)));
        return Script.of("files", arguments);
    }

    /** What each file's own probe would have printed. */
    Map<Script, Output> answers(Output output) {
        try {
            return output.ok() && output.stderr().isBlank()
                    ? split(output.stdout().lines().toList())
                    : Map.of();
        } catch (IllegalArgumentException | IndexOutOfBoundsException garbled) {
            return Map.of();
        }
    }

    private Map<Script, Output> split(List<String> lines) {
        int end = singles.size()
                + (int) lines.stream()
                        .limit(singles.size())
                        .filter(line -> line.startsWith("file"))
                        .count();
        byte[] bytes = Base64.getDecoder().decode(end < lines.size() ? lines.get(end) : "");
        Map<Script, Output> answers = new HashMap<>();
        int nextStat = singles.size();
        int at = 0;
        for (int i = 0; i < singles.size(); i++) {
            String[] kind = lines.get(i).split(" ", 3);
            if (kind[0].equals("absent")) {
                answers.put(singles.get(i), ABSENT);
            } else if (kind[0].equals("file")) {
                String[] stat = lines.get(nextStat++).split(" ", 3);
                String access = stat[0] + " " + stat[1] + "\n";
                long size = Long.parseLong(stat[2].split(" ", 2)[0]);
                if (content && size <= WHOLE_BYTES) {
                    String text = Base64.getEncoder().encodeToString(Arrays.copyOfRange(bytes, at, at + (int) size));
                    answers.put(singles.get(i), new Output(0, access + "-\n" + text, ""));
                } else if (!content && kind.length == 3 && kind[2].equals(stat[2])) {
                    answers.put(singles.get(i), new Output(0, access + kind[1] + "\n", ""));
                }
                at += content ? (int) Math.min(size, WHOLE_BYTES) : 0;
            }
        }
        // A file that changed between the two looks, or one in /proc, shifts all that follow it.
        return at == bytes.length ? answers : Map.of();
    }
}
