package provision.support;

import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import provision.diagnostic.Redaction;
import provision.diagnostic.Secret;
import provision.diagnostic.SecretText;
import provision.ssh.SshTarget;

/** Masks secrets in a text that leaves the operator's hands, and so errs further towards masking than the screen does. */
final class Scrubber {
    /** Where the API refuses an object, it quotes the part at fault, which may be a whole pod template. */
    private static final Pattern QUOTED_OBJECT = Pattern.compile(
            "(?m)(?<=Invalid value: )[\\w.&*\\[\\]]*[{\\[].*?(?=: [\\w ]++$|$)|(?<=valueUnstructured)\\{.*");

    private final Redaction known;
    private final Redaction learnt = new Redaction();

    /** @param known the secrets that the inventory's reader has met */
    Scrubber(Redaction known) {
        this.known = known;
    }

    /** Passwords that were typed, or are plain words, are not among the known. */
    void learn(SshTarget target) {
        Stream.of(Optional.ofNullable(target.password()), Optional.ofNullable(target.becomePassword()))
                .flatMap(Optional::stream)
                .map(Secret::reveal)
                .forEach(learnt::add);
        target.jumps().forEach(this::learn);
    }

    /** The secret settings of a definition or a configuration, which a log may repeat without their names. */
    void learnFrom(String text) {
        SecretText.values(text).forEach(learnt::add);
    }

    String scrub(String text) {
        return QUOTED_OBJECT.matcher(known.text(learnt.values(text))).replaceAll(SecretText.MASK);
    }
}
