package provision.artifacts;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads an executable by its program headers, as the loader does, so that a stripped one reads the same. */
final class ElfFile {
    private static final int MAGIC = 0x7f454c46;
    private static final int PT_LOAD = 1;
    private static final int PT_DYNAMIC = 2;
    private static final int PT_INTERP = 3;
    private static final int PF_WRITE = 2;
    private static final long DT_NEEDED = 1;
    private static final long DT_STRTAB = 5;
    private static final long DT_VERNEED = 0x6ffffffeL;
    private static final long DT_BIND_NOW = 24;
    private static final long DT_FLAGS = 30;
    private static final long DF_BIND_NOW = 8;
    private static final int SHT_DYNSYM = 11;
    private static final int STB_GLOBAL = 1;
    private static final int VER_FLG_WEAK = 2;
    private static final Pattern GLIBC = Pattern.compile("GLIBC_(\\d{1,4}(?:\\.\\d{1,4})+)");

    private final ByteBuffer bytes;
    private final boolean wide;
    private final int word;
    private final List<Segment> segments = new ArrayList<>();

    private ElfFile(ByteBuffer bytes) {
        this.bytes = bytes.order(bytes.get(5) == 2 ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
        wide = bytes.get(4) == 2;
        word = wide ? 8 : 4;
        int sizes = 30 + 3 * word;
        for (int i = 0; i < half(sizes + 2); i++) {
            int at = Math.toIntExact(word(24 + word) + (long) i * half(sizes));
            boolean writable = (bytes.getInt(at + (wide ? 4 : 24)) & PF_WRITE) != 0;
            long size = word(at + 4 * word);
            // An empty segment may state any offset.
            long offset = size == 0 ? 0 : Objects.checkFromIndexSize(word(at + word), size, bytes.limit());
            segments.add(new Segment(bytes.getInt(at), writable, offset, word(at + 2 * word), size));
        }
        long sectionsEnd = word(24 + 2 * word) + (long) half(sizes + 4) * half(sizes + 6);
        Objects.checkFromToIndex(0, sectionsEnd, bytes.limit());
    }

    /** Empty for a file that is not an ELF executable, or that ends before its headers say. */
    static Optional<ElfFile> read(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path)) {
            ByteBuffer bytes =
                    channel.map(FileChannel.MapMode.READ_ONLY, 0, Math.min(channel.size(), Integer.MAX_VALUE));
            return bytes.getInt(0) == MAGIC
                    ? Optional.of(new ElfFile(bytes)).filter(file -> !file.segments.isEmpty())
                    : Optional.empty();
        } catch (IndexOutOfBoundsException | ArithmeticException e) {
            return Optional.empty();
        }
    }

    Optional<Elf> needs() {
        try {
            String interpreter =
                    segment(PT_INTERP).map(found -> text(found.offset())).orElse(null);
            long strings =
                    dynamic(DT_STRTAB).stream().findFirst().map(this::offsetOf).orElse(-1L);
            List<String> libraries = dynamic(DT_NEEDED).stream()
                    .map(name -> text(strings + name))
                    .toList();
            String glibc = dynamic(DT_VERNEED).stream()
                    .flatMap(table -> neededVersions(Math.toIntExact(offsetOf(table)), strings).stream())
                    .map(GLIBC::matcher)
                    .filter(Matcher::matches)
                    .map(match -> match.group(1))
                    .max(Versions::compare)
                    .orElse(null);
            return Optional.of(new Elf(arch(), interpreter, libraries, glibc, startupSymbols(strings)));
        } catch (IndexOutOfBoundsException | ArithmeticException e) {
            return Optional.empty();
        }
    }

    /** The whole file, a character for each byte. */
    CharSequence content() {
        return new Latin1(bytes);
    }

    /** The short strings that a Go program's variables start with: each is an address followed by a length. */
    Set<String> stringVariables(Pattern wanted) {
        Set<String> found = new TreeSet<>();
        for (Segment data : segments) {
            if (data.type() != PT_LOAD || !data.writable()) {
                continue;
            }
            for (int at = (int) data.offset() / word * word;
                    at + 2L * word <= data.offset() + data.size();
                    at += word) {
                long length = word(at + word);
                long start = length < 5 || length > 64 ? -1 : offsetOf(word(at));
                if (start >= 0 && start + length <= bytes.limit()) {
                    CharSequence value = content().subSequence((int) start, (int) (start + length));
                    if (wanted.matcher(value).matches()) {
                        found.add(value.toString());
                    }
                }
            }
        }
        return found;
    }

    /** None under lazy binding, where a symbol that is missing does no harm until it is called. */
    private List<String> startupSymbols(long strings) {
        List<String> names = new ArrayList<>();
        if (!wide
                || (dynamic(DT_BIND_NOW).isEmpty()
                        && dynamic(DT_FLAGS).stream().noneMatch(flags -> (flags & DF_BIND_NOW) != 0))) {
            return names;
        }
        for (int i = 0; i < half(60); i++) {
            int section = Math.toIntExact(word(40) + (long) i * half(58));
            if (bytes.getInt(section + 4) != SHT_DYNSYM) {
                continue;
            }
            int start = Math.toIntExact(word(section + 24));
            for (int symbol = start; symbol < start + word(section + 32); symbol += 24) {
                boolean undefined = half(symbol + 6) == 0;
                if (undefined && bytes.get(symbol + 4) >> 4 == STB_GLOBAL) {
                    names.add(text(strings + bytes.getInt(symbol)));
                }
            }
        }
        return names;
    }

    private String arch() {
        int machine = half(18);
        return switch (machine) {
            case 3 -> "386";
            case 21 -> bytes.order() == ByteOrder.LITTLE_ENDIAN ? "ppc64le" : "ppc64";
            case 22 -> "s390x";
            case 40 -> "arm";
            case 62 -> "amd64";
            case 183 -> "arm64";
            case 243 -> "riscv64";
            default -> "machine " + machine;
        };
    }

    private List<Long> dynamic(long tag) {
        List<Long> values = new ArrayList<>();
        segment(PT_DYNAMIC).ifPresent(table -> {
            for (int at = (int) table.offset(); at < table.offset() + table.size() && word(at) != 0; at += 2 * word) {
                if (word(at) == tag) {
                    values.add(word(at + word));
                }
            }
        });
        return values;
    }

    /** Walks a chain of libraries, each with its own chain of versions; a link of zero ends a chain. */
    private List<String> neededVersions(int table, long strings) {
        List<String> names = new ArrayList<>();
        for (int library = table; library > 0; library = next(library, 12)) {
            for (int version = next(library, 8); version > 0; version = next(version, 12)) {
                if ((half(version + 4) & VER_FLG_WEAK) == 0) {
                    names.add(text(strings + bytes.getInt(version + 8)));
                }
            }
        }
        return names;
    }

    private int next(int entry, int link) {
        int step = bytes.getInt(entry + link);
        return step > 0 ? Math.addExact(entry, step) : 0;
    }

    private Optional<Segment> segment(int type) {
        return segments.stream().filter(segment -> segment.type() == type).findFirst();
    }

    private long offsetOf(long address) {
        for (Segment segment : segments) {
            if (segment.type() == PT_LOAD
                    && address >= segment.address()
                    && address < segment.address() + segment.size()) {
                return address - segment.address() + segment.offset();
            }
        }
        return -1;
    }

    private String text(long offset) {
        int start = Math.toIntExact(offset);
        int end = start;
        while (bytes.get(end) != 0) {
            end++;
        }
        return content().subSequence(start, end).toString();
    }

    private int half(int at) {
        return Short.toUnsignedInt(bytes.getShort(at));
    }

    private long word(int at) {
        return wide ? bytes.getLong(at) : Integer.toUnsignedLong(bytes.getInt(at));
    }

    private record Segment(int type, boolean writable, long offset, long address, long size) {}

    private record Latin1(ByteBuffer bytes) implements CharSequence {
        @Override
        public int length() {
            return bytes.limit();
        }

        @Override
        public char charAt(int index) {
            return (char) Byte.toUnsignedInt(bytes.get(index));
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return StandardCharsets.ISO_8859_1
                    .decode(bytes.slice(start, end - start))
                    .toString();
        }

        @Override
        public String toString() {
            return subSequence(0, length()).toString();
        }
    }
}
