package provision.support;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import provision.cluster.Role;
import provision.diagnostic.Finding;
import provision.diagnostic.Observation;
import provision.host.Observations;
import provision.host.Probe;
import provision.plan.Check;
import provision.plan.Inspection;
import provision.plan.Machine;
import provision.plan.Site;

/** Collects a support bundle's pieces from whichever hosts answer. */
public final class Gathering implements Inspection, Check {
    private static final int GROUPS = 3;

    private final Archive archive;
    private volatile Set<String> reached = Set.of();

    public Gathering(Archive archive) {
        this.archive = archive;
    }

    /** The hosts within the limit that answered. */
    public Set<String> reached() {
        return reached;
    }

    @Override
    public String name() {
        return "support-bundle";
    }

    @Override
    public List<Check> preflight(List<Check> usual) {
        return List.of(this);
    }

    @Override
    public List<Round> rounds() {
        List<Round> rounds = new ArrayList<>();
        IntStream.range(0, GROUPS)
                .forEach(group -> rounds.add((site, seen) -> {
                    Map<String, List<Probe<?>>> probes = new LinkedHashMap<>();
                    site.targeted()
                            .forEach(host -> probes.put(
                                    host.name(), probes(Piece.of(site, host).get(group))));
                    return probes;
                }));
        // The first question alone, so that an API that is down costs one wait and not a dozen.
        rounds.add((site, seen) -> askApi(site, Piece.ofCluster().subList(1, 2)));
        rounds.add((site, seen) -> askApi(
                site,
                answer(site, seen, Piece.ofCluster().get(1)).isUnknown()
                        ? Piece.ofCluster().subList(0, 1)
                        : Piece.ofCluster()));
        return rounds;
    }

    private static List<Probe<?>> probes(List<Piece> pieces) {
        return pieces.stream().<Probe<?>>map(Piece::probe).toList();
    }

    private static Map<String, List<Probe<?>>> askApi(Site site, List<Piece> pieces) {
        return site.with(Role.CONTROL_PLANE).stream()
                .limit(1)
                .collect(Collectors.toMap(Machine::name, host -> probes(pieces)));
    }

    private static Observation<String> answer(Site site, Map<String, Observations> seen, Piece piece) {
        return site.with(Role.CONTROL_PLANE).stream()
                .findFirst()
                .map(host -> host.answers(seen).get(piece.probe()))
                .orElse(Observation.unknown("no control-plane host was reached"));
    }

    @Override
    public List<Finding> judgeTogether(Site site, Map<String, Observations> seen) {
        archive.conceal(site.trust().encryptionConfig());
        for (Machine host : site.targeted()) {
            Observations its = host.answers(seen);
            Piece.of(site, host).stream()
                    .flatMap(List::stream)
                    .forEach(piece -> add("hosts/" + host.name() + "/" + piece.path(), its.get(piece.probe())));
        }
        Piece.ofCluster().forEach(piece -> add("cluster/" + piece.path(), answer(site, seen, piece)));
        reached = site.targeted().stream().map(Machine::name).collect(Collectors.toUnmodifiableSet());
        return List.of();
    }

    private void add(String path, Observation<String> answer) {
        if (answer.isUnknown()) {
            archive.missing(path, answer.reason());
        }
        answer.ignoringUnknown().filter(text -> !text.isEmpty()).ifPresent(text -> archive.add(path, text));
    }
}
