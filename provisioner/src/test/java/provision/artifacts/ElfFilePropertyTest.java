package provision.artifacts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import provision.testing.Oracle;

class ElfFilePropertyTest {
    private static final int BASE = 0x10000;
    private static final int DYNAMIC = 0x100;
    private static final int VERSIONS = 0x200;
    private static final int STRINGS = 0x300;
    private static final int SIZE = 0x400;

    /** @param glibc the minor versions that it needs */
    record Program(boolean wide, ByteOrder order, String interpreter, List<String> libraries, List<Integer> glibc) {
        /** The least that the loader reads: three program headers, the dynamic table and the versions needed. */
        byte[] bytes() {
            ByteBuffer file = ByteBuffer.allocate(SIZE).putInt(0x7f454c46).order(order);
            file.put((byte) (wide ? 2 : 1))
                    .put((byte) (order == ByteOrder.BIG_ENDIAN ? 2 : 1))
                    .put((byte) 1);
            file.position(16).putShort((short) 2).putShort((short) 22).putInt(1);
            words(file, BASE, 64, 0).putInt(0).putShort((short) (wide ? 64 : 52));
            file.putShort((short) (wide ? 56 : 32)).putShort((short) 3).position(64);
            StringBuilder strings = new StringBuilder(interpreter + "\0");
            segment(file, 3, STRINGS, strings.length());
            segment(file, 1, 0, SIZE);
            segment(file, 2, DYNAMIC, VERSIONS - DYNAMIC);
            words(file.position(DYNAMIC), 5, BASE + STRINGS, 10, SIZE - STRINGS);
            libraries.forEach(name -> words(file, 1, add(strings, name)));
            if (!glibc.isEmpty()) {
                words(file, 0x6ffffffe, BASE + VERSIONS, 0x6fffffff, 1);
                file.position(VERSIONS).putShort((short) 1).putShort((short) glibc.size());
                file.putInt(0).putInt(16).putInt(0);
                glibc.forEach(minor ->
                        file.putLong(0).putInt(add(strings, "GLIBC_2." + minor)).putInt(16));
                file.putInt(file.position() - 4, 0);
            }
            return file.put(STRINGS, strings.toString().getBytes(StandardCharsets.US_ASCII))
                    .array();
        }

        private void segment(ByteBuffer file, int type, int offset, int size) {
            int readWrite = 6;
            file.putInt(type);
            if (wide) {
                words(file.putInt(readWrite), offset, BASE + offset, 0, size, size, 1);
            } else {
                words(file, offset, BASE + offset, 0, size, size, readWrite, 1);
            }
        }

        private ByteBuffer words(ByteBuffer file, int... values) {
            IntStream.of(values).forEach(wide ? file::putLong : file::putInt);
            return file;
        }

        private static int add(StringBuilder strings, String text) {
            return strings.append(text).append('\0').length() - text.length() - 1;
        }
    }

    @Provide
    Arbitrary<Program> programs() {
        Arbitrary<String> names = Arbitraries.strings().alpha().ofMinLength(1).ofMaxLength(12);
        return Combinators.combine(
                        Arbitraries.of(true, false),
                        Arbitraries.of(ByteOrder.BIG_ENDIAN, ByteOrder.LITTLE_ENDIAN),
                        names,
                        names.list().ofMaxSize(5),
                        Arbitraries.integers().between(0, 45).list().ofMaxSize(5))
                .as(Program::new);
    }

    @Property(seed = "1", tries = 20)
    void readsWhatReadelfReads(@ForAll("programs") Program program) throws IOException {
        try (Oracle oracle = Oracle.open()) {
            Path file = Files.write(oracle.folder().resolve("program"), program.bytes());
            String glibc = program.glibc().stream()
                    .max(Integer::compare)
                    .map(minor -> "2." + minor)
                    .orElse(null);

            assertThat(ElfFile.read(file).flatMap(ElfFile::needs))
                    .contains(new Elf("s390x", program.interpreter(), program.libraries(), glibc, List.of()));
            // Holds the sample itself to the format, where binutils are installed.
            String listing = oracle.sh("! command -v readelf >/dev/null || LC_ALL=C readelf -ld program");
            if (!listing.isEmpty()) {
                assertThat(listing).contains("interpreter: " + program.interpreter() + "]");
                assertThat(Pattern.compile("library: \\[(.*)]")
                                .matcher(listing)
                                .results()
                                .map(match -> match.group(1)))
                        .containsExactlyElementsOf(program.libraries());
            }
        }
    }

    @Property(seed = "2", tries = 50)
    void aFileThatIsCutShortIsNoProgram(
            @ForAll("programs") Program program, @ForAll @IntRange(max = SIZE - 1) int length) throws IOException {
        try (Oracle scratch = Oracle.open()) {
            assertThat(ElfFile.read(
                            Files.write(scratch.folder().resolve("cut"), Arrays.copyOf(program.bytes(), length))))
                    .isEmpty();
        }
    }

    @Property(seed = "3", tries = 30)
    void damageNeverThrows(@ForAll("programs") Program program, @ForAll Random random) throws IOException {
        long[] extremes = {0, -1, -16, 1, 1L << 31, Integer.MIN_VALUE, Long.MAX_VALUE, SIZE - 1, BASE + SIZE - 1};
        try (Oracle scratch = Oracle.open()) {
            for (int round = 0; round < 50; round++) {
                ByteBuffer bytes = ByteBuffer.wrap(program.bytes()).order(program.order());
                random.ints(2, 1, random.nextBoolean() ? DYNAMIC / 8 : STRINGS / 8)
                        .forEach(at -> bytes.putLong(8 * at, extremes[random.nextInt(extremes.length)]));
                Path file = Files.write(scratch.folder().resolve("damaged" + round), bytes.array());

                assertThatCode(() -> ElfFile.read(file).ifPresent(elf -> {
                            elf.needs();
                            elf.stringVariables(Pattern.compile(".*"));
                        }))
                        .doesNotThrowAnyException();
            }
        }
    }
}
