package provision.artifacts;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import provision.host.Fields;
import provision.host.Probe;
import provision.host.Script;

/**
 * Which releases one host has, as releases.sh reports it.
 *
 * @param sums of the programs that are installed, by name
 * @param answers what those without a receipt say of their versions
 * @param images in the order of their first import
 * @param goals the versions that an unfinished upgrade is going to, by release
 */
public record Holdings(
        List<Receipt> receipts,
        Map<String, String> sums,
        Map<String, String> answers,
        List<String> images,
        Map<String, String> goals) {
    /** The programs by which a release is known. The clients are left out, as they may be of any version. */
    private static final List<String> WITNESSES =
            List.of("kube-apiserver", "kubelet", "etcd", "containerd", "runc", "cni/bridge", "flanneld", "cni/flannel");

    public static Probe<Holdings> probe(UnaryOperator<String> path) {
        return Probe.of(
                Script.of(
                        "releases",
                        WITNESSES.stream()
                                .flatMap(name -> Stream.of(name, path.apply(name), "--version"))
                                .toList()),
                Holdings::parse);
    }

    public static Holdings parse(String text) {
        Fields fields = Fields.parse(text, ' ');
        return new Holdings(
                Receipt.parse(fields.all("receipt").stream()),
                pairs(fields.all("sum")),
                pairs(fields.all("says")),
                fields.all("image"),
                pairs(fields.all("goal")));
    }

    /**
     * The version that a cluster runs. Where hosts differ it is the newest, which finishes a change and undoes none.
     * The goal of an unfinished upgrade comes first. Receipts come before answers, so that one binary that was
     * swapped by hand does not move every host.
     *
     * @param fromRelease false for a binary with a source of its own, which says nothing of the rest of the release
     */
    public static Optional<String> running(Release release, Collection<Holdings> hosts, Predicate<String> fromRelease) {
        List<Function<Holdings, Optional<String>>> evidence = new ArrayList<>();
        evidence.add(host -> Optional.ofNullable(host.goals.get(release.name())));
        for (String name : WITNESSES) {
            if (release.holds().containsKey(name) && fromRelease.test(name)) {
                evidence.add(host -> host.receipt(name)
                        .filter(receipt -> receipt.sha256().equals(host.sums.get(name)))
                        .map(Receipt::version));
                evidence.add(host -> host.said(name));
            }
        }
        evidence.add(host -> host.images.stream()
                .flatMap(image -> release.versionIn(image).stream())
                .filter(version -> release.holds().keySet().stream().anyMatch(ArtifactRequest::isImage))
                .reduce((earlier, later) ->
                        host.noted(release).filter(earlier::equals).orElse(later)));
        evidence.add(host -> host.noted(release));
        return evidence.stream()
                .flatMap(kind ->
                        hosts.stream().flatMap(host -> kind.apply(host).stream()).max(Versions::compare).stream())
                .findFirst();
    }

    public Optional<Receipt> receipt(String name) {
        return receipts.stream().filter(receipt -> receipt.name().equals(name)).findFirst();
    }

    private Optional<String> noted(Release release) {
        return release.holds().keySet().stream()
                .flatMap(name -> receipt(name).stream())
                .map(Receipt::version)
                .findFirst();
    }

    /** The tags of flannel's plugin keep a suffix that other versions drop. */
    private Optional<String> said(String name) {
        String answer = answers.getOrDefault(name, "");
        return Versions.printed(new Answer(0, answer))
                .map(version -> Pattern.compile(Pattern.quote(version) + "-flannel\\d+")
                        .matcher(answer)
                        .results()
                        .map(match -> match.group())
                        .findFirst()
                        .orElse(version));
    }

    private static Map<String, String> pairs(List<String> lines) {
        Map<String, String> pairs = new HashMap<>();
        lines.stream()
                .map(line -> line.split(" ", 2))
                .filter(words -> words.length == 2)
                .forEach(words -> pairs.put(words[0], words[1]));
        return pairs;
    }
}
