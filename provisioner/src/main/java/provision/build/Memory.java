package provision.build;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What go-memory.sh saw.
 *
 * @param rooms the machine's, and each limited cgroup's
 * @param swap free, in bytes
 * @param kills how many processes were killed for lack of memory, by the file that counts them
 * @param kernelLog the kernel's last lines on such kills, where it lets us read them
 */
record Memory(List<Room> rooms, long swap, Map<String, Long> kills, List<String> kernelLog) {
    /** Under cgroup v1, no limit reads as a number near 2^63. */
    private static final long UNLIMITED = 1L << 60;

    private static final Pattern FREE_PAGES = Pattern.compile("Pages (?:free|inactive|speculative): +(\\d+)");

    /** Bytes that can still be had, and how that was worked out. */
    record Room(long bytes, boolean cgroup, String account) {}

    static Memory parse(String text) {
        List<Room> rooms = new ArrayList<>();
        Map<String, Long> meminfo = new HashMap<>();
        Map<String, Long> kills = new LinkedHashMap<>();
        List<String> log = new ArrayList<>();
        for (String line : text.lines().toList()) {
            if (line.matches("meminfo \\w+ \\d{1,15}")) {
                String[] words = line.split(" ", 3);
                meminfo.put(words[1], Long.parseLong(words[2]) << 10);
            } else if (line.matches("kills \\d{1,18} .+")) {
                String[] words = line.split(" ", 3);
                kills.put(words[2], Long.parseLong(words[1]));
            } else if (line.matches("cgroup( \\d{1,18}){3} .+")) {
                cgroup(line.split(" ", 5)).ifPresent(rooms::add);
            } else if (line.startsWith("kernel ")) {
                log.add(line.substring("kernel ".length()));
            }
        }
        linux(meminfo).or(() -> macOs(text)).ifPresent(rooms::add);
        return new Memory(rooms, meminfo.getOrDefault("SwapFree", 0L), kills, log);
    }

    private static Optional<Room> cgroup(String[] words) {
        long limit = Long.parseLong(words[1]);
        long held = Math.max(0, Long.parseLong(words[2]) - Long.parseLong(words[3]));
        return limit >= UNLIMITED
                ? Optional.empty()
                : Optional.of(new Room(
                        Math.max(0, limit - held),
                        true,
                        "the cgroup limit of " + size(limit) + " in " + words[4] + ", less " + size(held)
                                + " in use that cannot be reclaimed"));
    }

    private static Optional<Room> linux(Map<String, Long> meminfo) {
        if (meminfo.containsKey("MemAvailable")) {
            return Optional.of(new Room(meminfo.get("MemAvailable"), false, "MemAvailable in /proc/meminfo"));
        }
        // Kernels before 3.14 do not work it out.
        return Optional.ofNullable(meminfo.get("MemFree"))
                .map(free -> free + meminfo.getOrDefault("Buffers", 0L) + meminfo.getOrDefault("Cached", 0L))
                .map(free -> new Room(free, false, "free memory and page cache in /proc/meminfo"));
    }

    private static Optional<Room> macOs(String text) {
        Matcher page = Pattern.compile("page size of (\\d+) bytes").matcher(text);
        if (!page.find()) {
            return Optional.empty();
        }
        long pages = FREE_PAGES
                .matcher(text)
                .results()
                .mapToLong(match -> Long.parseLong(match.group(1)))
                .sum();
        return Optional.of(
                new Room(pages * Long.parseLong(page.group(1)), false, "free and inactive pages, by vm_stat"));
    }

    Optional<Room> least() {
        return rooms.stream().min(Comparator.comparingLong(Room::bytes));
    }

    /** Whether swap makes up what is lacking. It is not counted on under a cgroup limit, which may bar it. */
    boolean fitsWithSwap(long bytes) {
        return rooms.stream().allMatch(room -> room.bytes() + (room.cgroup() ? 0 : swap) >= bytes);
    }

    /** What the kernel and the cgroups recorded of kills since the earlier look. */
    List<String> killsSince(Memory before) {
        List<String> evidence = new ArrayList<>();
        kills.forEach((file, count) -> {
            long earlier = before.kills.getOrDefault(file, 0L);
            if (count > earlier) {
                evidence.add("oom_kill in " + file + " rose from " + earlier + " to " + count);
            }
        });
        kernelLog.stream()
                .filter(line -> !before.kernelLog.contains(line))
                .forEach(line -> evidence.add("the kernel logged: " + line));
        return evidence;
    }

    static String size(long bytes) {
        return bytes < 10L << 30 ? (bytes >> 20) + " MiB" : (bytes >> 30) + " GiB";
    }
}
