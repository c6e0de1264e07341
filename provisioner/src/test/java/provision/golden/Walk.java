package provision.golden;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.diagnostic.Failure;
import provision.host.Observations;
import provision.host.Probe;
import provision.plan.Change;
import provision.plan.Check;
import provision.plan.Expectation;
import provision.plan.Machine;
import provision.plan.Resource;
import provision.plan.Service;
import provision.plan.Site;
import provision.plan.Stage;
import provision.plan.Step;
import provision.plan.Work;
import provision.testing.Recorded;

/** Stages and checks as text. What is random is left out, and what has no order is sorted. */
final class Walk {
    private final Site site;
    private final Recorded answers;
    private final StringBuilder text = new StringBuilder();
    private final Set<String> shown = new HashSet<>();
    private boolean contents;

    Walk(Site site, Recorded answers) {
        this.site = site;
        this.answers = answers;
    }

    String text() {
        return text.toString();
    }

    /** Shows the probes of these scripts, and returns the judgements that would follow. */
    List<Runnable> preflight(List<Check> checks, String scripts) {
        List<Runnable> judgements = new ArrayList<>();
        Set<String> asked = new TreeSet<>();
        for (Check check : checks) {
            Map<String, Observations> seen = new HashMap<>();
            BiConsumer<String, List<Probe<?>>> ask = (host, probes) -> {
                seen.merge(host, answers.to(probes), Observations::and);
                probes.stream()
                        .map(probe -> probe.script().line())
                        .filter(line -> line.matches("(" + scripts + ") .*"))
                        .forEach(line -> asked.add(host + " asks " + sorted(line)));
            };
            site.targeted().forEach(host -> ask.accept(host.name(), check.probes(site, host)));
            check.rounds().forEach(round -> round.probes(site, seen).forEach(ask));
            judgements.add(() -> check.judgeTogether(site, seen));
        }
        asked.forEach(this::line);
        return judgements;
    }

    void stages(List<Stage> stages, Predicate<String> described, boolean withContents) {
        contents = withContents;
        for (Stage stage : stages) {
            line("\n== " + stage.name() + " on " + stage.groups());
            stage.needs()
                    .forEach(need ->
                            line("needs " + need.scope() + " " + need.stage() + " " + new TreeSet<>(need.roles())));
            for (Machine host : site.targeted()) {
                if (stage.roles().isEmpty() ? host.name().equals("node1") : stage.runsOn(host.node())) {
                    line("-- " + host.name());
                    stage.rollout(site, host)
                            .ifPresent(rollout -> line("rolls " + rollout.service() + " behind "
                                    + rollout.gate().what()));
                    stage.nodeRollout(site, host)
                            .ifPresent(rollout -> line(rollout.alone() ? "takes a turn alone" : "takes a turn"));
                    if (described.test(stage.name())) {
                        walk(host, () -> stage.describe(site, host));
                    }
                }
            }
        }
    }

    private void walk(Machine host, Supplier<Work> work) {
        try {
            work.get().steps().forEach(step -> step(host, step));
        } catch (Failure failure) {
            line("fails with " + failure.findings().get(0).id());
        }
    }

    private void step(Machine host, Step step) {
        if (step instanceof Step.Converge converge) {
            resources(converge.resources());
        } else if (step instanceof Step.Run run) {
            for (Service service : run.services()) {
                resources(service.resources(host));
                line("run " + service.name()
                        + (contents ? " reading " + new TreeSet<>(service.allInputs(host.init())) : ""));
                expectation("until", service.ready());
            }
        } else if (step instanceof Step.Expect expect) {
            expectation(
                    switch (expect.when()) {
                        case ALWAYS -> "expect";
                        case RUN -> "require";
                        case STATUS -> "watch";
                    },
                    expect.expectation());
        } else if (step instanceof Step.Then then) {
            walk(host, () -> then.next().apply(answers.to(then.probes())));
        } else if (step instanceof Step.Act act) {
            line("act: " + act.description());
        } else if (step instanceof Step.Afterwards afterwards) {
            walk(host, afterwards::work);
        } else if (step instanceof Step.Skip) {
            line("skip");
        } else if (step instanceof Step.Inspect) {
            line("inspect");
        }
    }

    private void expectation(String kind, Expectation expectation) {
        line(kind + " " + expectation.what());
        if (contents) {
            line("    for " + expectation.patience().toSeconds() + " s");
            expectation
                    .probes()
                    .forEach(probe -> line("    by " + probe.script().line()));
            Optional.ofNullable(expectation.diagnosis())
                    .ifPresent(diagnosis -> line("    blaming "
                            + Stream.concat(diagnosis.upstream().stream(), Stream.of(diagnosis.subject()))
                                    .map(suspect -> suspect.service() + "@"
                                            + suspect.host().name())
                                    .toList()));
        }
    }

    private void resources(List<Resource> resources) {
        List<Change> changes = new ArrayList<>();
        resources.forEach(resource -> changes.addAll(resource.compare(answers.to(resource.probes()))));
        if (changes.stream().allMatch(change -> change.description().startsWith("upload "))) {
            changes.sort(Comparator.comparing(Change::description));
        }
        for (Change change : changes) {
            String script = change.script().line();
            line(!contents ? change.description() : script.startsWith("claim ") ? sorted(script) : script);
            if (contents && change.size() == 0) {
                content(change);
            }
        }
    }

    private void content(Change change) {
        String content;
        try (InputStream in = change.input().open()) {
            content = change.path().endsWith(".crt")
                    ? identity((X509Certificate)
                            CertificateFactory.getInstance("X.509").generateCertificate(in))
                    : new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException | GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
        if (content.isEmpty() || change.path().matches(".*(\\.key|\\.pub|/encryption.yaml)")) {
            return;
        }
        Stream<String> lines =
                change.path().endsWith("/receipts") ? content.lines().sorted() : content.lines();
        if (shown.add(content)) {
            lines.forEach(each -> line(("    | " + each).stripTrailing()));
        } else {
            line("    as above");
        }
    }

    private static String identity(X509Certificate certificate) throws GeneralSecurityException {
        return certificate.getSubjectX500Principal() + " by " + certificate.getIssuerX500Principal() + " for "
                + certificate.getSubjectAlternativeNames() + " as " + certificate.getExtendedKeyUsage();
    }

    private static String sorted(String line) {
        String[] nameAndWords = line.split(" ", 2);
        return Pattern.compile("'[^']*'|\\S+")
                .matcher(nameAndWords[1])
                .results()
                .map(word -> word.group())
                .sorted()
                .collect(Collectors.joining(" ", nameAndWords[0] + " ", ""));
    }

    private void line(String line) {
        text.append(line).append('\n');
    }
}
