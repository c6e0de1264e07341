package provision.checks.flags;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import provision.artifacts.Answer;
import provision.cluster.Component;
import provision.cluster.FileFlags;
import provision.cluster.Flag;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;

/** Judges a daemon's flags before it is started: by what its own binary says, and by rules for what that misses. */
public final class FlagReview {
    private final Component component;
    private final @Nullable String version;
    private final List<Flag> all;
    private final FlagInterview interview;

    private FlagReview(Component component, @Nullable String version, List<Flag> all, FlagInterview interview) {
        this.component = component;
        this.version = version;
        this.all = all;
        this.interview = interview;
    }

    /**
     * Every fault in the flags, without a host.
     *
     * @param all our flags merged with the user's, which are those with an origin
     * @param ask runs the binary with these arguments; empty where it cannot run
     */
    public static List<Finding> review(
            Component component,
            @Nullable String version,
            List<Flag> all,
            Function<List<String>, Optional<Answer>> ask) {
        return new FlagReview(component, version, all, FlagInterview.hold(component, all, ask)).findings();
    }

    private List<Finding> findings() {
        List<FlagComplaint> complaints = new ArrayList<>(interview.complaints());
        List<Flag> theirs = all.stream().filter(flag -> flag.origin() != null).toList();
        if (!interview.complete() && complaints.stream().allMatch(complaint -> complaint.flag() == null)) {
            theirs.forEach(flag -> complaints.addAll(fromHistory(flag)));
        }
        List<Finding> findings = new ArrayList<>();
        for (FlagComplaint complaint : complaints) {
            Flag flag = complaint.flag();
            if (flag != null) {
                findings.add(refused(flag, complaint));
            }
        }
        for (Flag flag : theirs) {
            if (complaints.stream()
                    .noneMatch(complaint ->
                            flag.equals(complaint.flag()) && complaint.item().isEmpty())) {
                fromRules(flag).ifPresent(findings::add);
            }
        }
        if (!interview.complete() && !theirs.isEmpty()) {
            findings.add(unverified(theirs));
        }
        return findings.stream()
                .map(finding -> finding.seen(FlagText.masked(finding.evidence(), all)))
                .distinct()
                .sorted(Comparator.comparing(Finding::severity).thenComparingInt(FlagReview::line))
                .toList();
    }

    private List<FlagComplaint> fromHistory(Flag flag) {
        return Stream.concat(Stream.of(""), FlagText.items(flag).stream().map(FlagText::key))
                .filter(item -> FlagRules.change(component, version, flag, item).isPresent())
                .map(item -> new FlagComplaint(FlagComplaint.Kind.UNKNOWN, flag, item, ""))
                .toList();
    }

    private Finding refused(Flag flag, FlagComplaint complaint) {
        String item = complaint.item();
        String subject = item.isEmpty() ? "--" + flag.name() : item + " in --" + flag.name();
        Finding finding =
                switch (complaint.kind()) {
                    case UNKNOWN -> unknownName(flag, item, subject);
                    case NO_VALUE ->
                        error(program() + " needs a value for " + subject).fix("write it as " + subject + "=VALUE");
                    case BAD_VALUE ->
                        error(program() + " rejects the value of " + subject)
                                .fix("correct the value, or remove " + subject + "; \"" + component.binary()
                                        + " --help\" describes it");
                };
        if (flag.origin() == null) {
            finding = finding.fix("provision sets this flag itself: correct the inventory variable that its value comes"
                    + " from, or use a release of " + component.binary() + " that takes it");
        }
        String said = complaint.said().isEmpty() ? "" : "\n" + component.binary() + ": " + complaint.said();
        return finding.seen(FlagText.shown(original(flag)) + said).from(flag.origin());
    }

    private Finding unknownName(Flag flag, String item, String subject) {
        String headline = program() + " does not know " + subject;
        Optional<FlagRule> change = FlagRules.change(component, version, flag, item);
        if (change.isPresent()) {
            return error(headline + ", which was "
                            + change.get().absence(version).orElseThrow())
                    .fix("remove " + subject
                            + change.get().text("fix").map(hint -> "; " + hint).orElse(""));
        }
        FlagHelp help = interview.help();
        Optional<String> guess = item.isEmpty()
                ? FlagRule.nearest(flag.name(), help.flags()).map(name -> "--" + name)
                : FlagRule.nearest(item, help.itemsOf(FlagText.name(flag)));
        return error(headline)
                .fix(guess.map(name -> "did you mean " + name + "? Otherwise remove it")
                        .orElse("remove " + subject + "; \"" + component.binary() + " --help\" lists what it takes"));
    }

    /** The first rule that a flag breaks, errors before warnings. */
    private Optional<Finding> fromRules(Flag flag) {
        if (!FlagQuestions.wellFormed(flag)) {
            String name = flag.name().replaceFirst("(?s)([\\s=]).*", "$1...");
            return Optional.of(error("\"" + name + "\" cannot be the name of a flag of " + component.binary())
                    .seen("a name holds only letters, digits, dots, dashes and underscores")
                    .from(flag.origin())
                    .fix("write one flag per entry, as \"name: value\" or \"--name=value\""));
        }
        if (FileFlags.isInput(flag.name()) && Objects.toString(flag.value(), "").matches("[^/].*")) {
            return Optional.of(error("--" + flag.name() + " of " + component.binary() + " has a relative path")
                    .seen(FlagText.shown(flag))
                    .from(flag.origin())
                    .fix("give the whole path on the host; or write \"" + flag.name()
                            + ": {file: NAME}\", which delivers a file from beside the inventory"));
        }
        return FlagRules.constraints().stream()
                .filter(rule -> rule.concerns(component, flag))
                .flatMap(rule -> rule.breach(flag, version, all).map(breach -> broken(rule, flag, breach)).stream())
                .min(Comparator.comparing(finding -> !finding.blocks()));
    }

    private Finding broken(FlagRule rule, Flag flag, String breach) {
        String headline = "--" + flag.name() + " of " + component.binary() + " " + breach;
        Finding finding =
                rule.text("warning").isPresent() ? Finding.warning("component-flag", headline) : error(headline);
        return finding.seen(FlagText.shown(flag)).from(flag.origin()).fix(rule.fix(flag));
    }

    private Finding unverified(List<Flag> theirs) {
        String reason = interview.complaints().stream()
                .filter(complaint -> complaint.flag() == null)
                .map(complaint -> component.binary() + ": " + complaint.said())
                .findFirst()
                .orElse("the binary gave no answer here, so only the built-in rules were applied");
        return Finding.unknown(
                        "component-flag", program() + " could not be asked whether it takes the inventory's flags")
                .seen(theirs.stream().map(FlagText::shown).collect(Collectors.joining(" ")) + "\n" + reason)
                .from(theirs.get(0).origin())
                .fix("compare them with \"" + component.binary() + " --help\", or run provision on a Linux machine that"
                        + " can run this binary");
    }

    /** The flag as it was written, before bad items were dropped from it. */
    private Flag original(Flag flag) {
        return all.contains(flag)
                ? flag
                : all.stream()
                        .filter(other ->
                                other.name().equals(flag.name()) && Objects.equals(other.origin(), flag.origin()))
                        .findFirst()
                        .orElse(flag);
    }

    private String program() {
        return component.binary() + (version == null ? "" : " " + version);
    }

    private static Finding error(String headline) {
        return Finding.error("component-flag", headline);
    }

    private static int line(Finding finding) {
        Origin from = finding.from();
        return from == null ? 0 : from.line();
    }
}
