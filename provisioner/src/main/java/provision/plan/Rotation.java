package provision.plan;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Clock;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import provision.diagnostic.Secret;
import provision.host.HostRecord;
import provision.host.Probe;
import provision.host.Script;
import provision.kube.Documents;
import provision.kube.EncryptionConfig;
import provision.kube.Layout;
import provision.pki.Authority;
import provision.pki.Keys;
import provision.pki.SigningKey;

/**
 * A replacement of keys that is under way. Each control-plane host has this record, and while it does every command
 * takes the keys from it. So hosts that a killed run left between two phases do not count as disagreeing.
 *
 * @param phase the latest that may have begun; all before it have ended on every host
 * @param to the keys that will remain
 * @param bridge the new cluster CA as certified by the old one, or ""
 * @param stale the containers that may know only the old key; empty until the new one is in use
 */
public record Rotation(Kind kind, Phase phase, Trust from, Trust to, String bridge, Optional<List<String>> stale) {
    /** Named as a key, since it holds all of them. */
    public static final String PATH = Layout.PKI + "/rotation.key";

    /** The encryption keys that were dropped, which the hosts' older snapshots need. */
    public static final String RETIRED = HostRecord.FOLDER + "/retired";

    /** What is replaced. */
    public enum Kind {
        CA,
        SERVICE_ACCOUNT,
        ENCRYPTION;

        /** As it is typed. */
        public String word() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    /** Hosts that are one phase apart work together. */
    public enum Phase {
        /** Both keys are accepted, and the old one signs. */
        TRUST,
        /** Both are accepted, and the new one signs. */
        USE,
        /** Only the new one is accepted. */
        DROP
    }

    public static Rotation begin(Kind kind, Trust from, Clock clock) {
        String time = "-"
                + DateTimeFormatter.ofPattern("uuuuMMddHHmmss")
                        .format(clock.instant().atOffset(ZoneOffset.UTC));
        boolean ca = kind == Kind.CA;
        Trust to = new Trust(
                ca ? Authority.create("kubernetes" + time, clock) : from.cluster(),
                ca ? Authority.create("etcd-ca" + time, clock) : from.etcd(),
                ca ? Authority.create("front-proxy-ca" + time, clock) : from.frontProxy(),
                kind == Kind.SERVICE_ACCOUNT ? SigningKey.fresh() : from.signer(),
                kind == Kind.ENCRYPTION
                        ? EncryptionConfig.of("key" + time, Keys.newEncryptionKey())
                                .text()
                        : from.encryptionConfig());
        return new Rotation(
                kind,
                Phase.TRUST,
                from,
                to,
                ca ? from.cluster().crossCertify(to.cluster(), clock) : "",
                Optional.empty());
    }

    public Rotation at(Phase other) {
        return new Rotation(kind, other, from, to, bridge, stale);
    }

    public Rotation marking(List<String> containers) {
        return new Rotation(kind, phase, from, to, bridge, Optional.of(containers));
    }

    /** What the hosts are to hold in this phase. */
    public Trust trust() {
        Trust signing = phase == Phase.TRUST ? from : to;
        Trust other = phase == Phase.TRUST ? to : from;
        return new Trust(
                authority(signing, Trust::cluster, phase == Phase.USE ? bridge : ""),
                authority(signing, Trust::etcd, ""),
                authority(signing, Trust::frontProxy, ""),
                signing.signer(),
                kind == Kind.ENCRYPTION && phase != Phase.DROP
                        ? encryption(signing).alsoReading(encryption(other)).text()
                        : signing.encryptionConfig(),
                Optional.of(this));
    }

    private Authority authority(Trust signing, Function<Trust, Authority> which, String crossCertificate) {
        return kind != Kind.CA || phase == Phase.DROP
                ? which.apply(signing)
                : which.apply(signing)
                        .among(
                                which.apply(from).credential().certificate().strip() + "\n"
                                        + which.apply(to).certificate(),
                                crossCertificate);
    }

    public static EncryptionConfig encryption(Trust trust) {
        return EncryptionConfig.parse(trust.encryptionConfig()).orElseThrow();
    }

    /** Whether each of a host's files is of this phase or the one before. A record that has gone stale explains no other host. */
    boolean explains(Trust held) {
        Map<String, Secret> now = trust().files();
        Map<String, Secret> before = (phase == Phase.TRUST
                        ? from
                        : at(phase == Phase.USE ? Phase.TRUST : Phase.USE).trust())
                .files();
        return held.files().entrySet().stream()
                .allMatch(file -> file.getValue().equals(now.get(file.getKey()))
                        || file.getValue().equals(before.get(file.getKey())));
    }

    public TextFile file() {
        Map<String, Object> record =
                Documents.map("kind", kind, "phase", phase, "from", texts(from), "to", texts(to), "bridge", bridge);
        stale.ifPresent(containers -> record.put("stale", containers));
        return TextFile.secret(PATH, new Secret(Documents.json(record) + "\n"));
    }

    private static Map<String, String> texts(Trust trust) {
        Map<String, String> texts = new TreeMap<>();
        trust.files().forEach((path, content) -> texts.put(path, content.reveal()));
        return texts;
    }

    /** Empty if it is damaged. The hosts' files must then agree by themselves. */
    static Optional<Rotation> parse(Secret text) {
        try {
            JsonNode record = Documents.parse(text.reveal());
            return Optional.of(new Rotation(
                    Kind.valueOf(record.required("kind").asText()),
                    Phase.valueOf(record.required("phase").asText()),
                    keys(record.required("from")),
                    keys(record.required("to")),
                    record.required("bridge").asText(),
                    Optional.ofNullable(record.get("stale"))
                            .map(list -> Documents.elements(list)
                                    .map(JsonNode::asText)
                                    .toList())));
        } catch (IllegalArgumentException damaged) {
            return Optional.empty();
        }
    }

    private static Trust keys(JsonNode texts) {
        return Trust.of(texts.propertyStream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, file -> new Secret(file.getValue().asText()))));
    }

    public static Resource noRecord() {
        return Resource.of(
                PATH,
                Probe.exists(PATH),
                held -> held.stream()
                        .map(any -> Change.of("remove " + PATH, Script.of("retire-file", PATH)))
                        .toList());
    }
}
