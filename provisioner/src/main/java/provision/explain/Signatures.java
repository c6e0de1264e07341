package provision.explain;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Every known log message, indexed by its first letters, so that a line is read once however many there are. */
public final class Signatures {
    static final int KEY_LENGTH = 4;
    private static final int SLOTS = 1 << 16;

    private final List<Signature> all = new ArrayList<>();
    private final List<Phrase> noise = new ArrayList<>();
    private final List<List<Cue>> index = new ArrayList<>(Collections.nCopies(SLOTS, List.of()));

    /** What a phrase means for its signature. */
    enum Meaning {
        MATCH,
        NEEDED,
        CLEARED
    }

    /** A phrase, with its signature's place in {@link #all()}. */
    record Cue(Phrase phrase, Meaning meaning, int signature) {}

    private Signatures() {}

    public static Signatures load() {
        Signatures loaded = new Signatures();
        for (Packaged.Fields file : Packaged.folder("provision/signatures")) {
            loaded.noise.addAll(Signature.phrases(file, "noise"));
            file.entries("signatures").forEach(entry -> loaded.add(Signature.of(file.text("title"), entry)));
        }
        return loaded;
    }

    List<Signature> all() {
        return Collections.unmodifiableList(all);
    }

    /** Whether healthy daemons log this too. */
    boolean isNoise(String folded) {
        return noise.stream().anyMatch(phrase -> phrase.in(folded));
    }

    /** The cues that may begin at this place. */
    List<Cue> at(String folded, int start) {
        return index.get(slot(folded, start));
    }

    private void add(Signature signature) {
        signature.match().forEach(phrase -> add(new Cue(phrase, Meaning.MATCH, all.size())));
        signature.needs().forEach(phrase -> add(new Cue(phrase, Meaning.NEEDED, all.size())));
        signature.cleared().forEach(phrase -> add(new Cue(phrase, Meaning.CLEARED, all.size())));
        all.add(signature);
    }

    private void add(Cue cue) {
        String head = cue.phrase().parts().get(0);
        if (head.length() < KEY_LENGTH) {
            throw new IllegalStateException("too few letters before the first gap of " + cue.phrase());
        }
        List<Cue> cues = new ArrayList<>(at(head, 0));
        cues.add(cue);
        index.set(slot(head, 0), cues);
    }

    private static int slot(String folded, int start) {
        int hash = 0;
        for (int i = start; i < start + KEY_LENGTH; i++) {
            hash = hash * 41 + folded.charAt(i);
        }
        return hash & (SLOTS - 1);
    }
}
