package provision.checks.flags;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import provision.artifacts.Answer;
import provision.cluster.Component;
import provision.cluster.Flag;

/** Asks a binary about its flags. It stops at the first bad one, so that one is dropped and it is asked again. */
final class FlagInterview {
    private final Component component;
    private final Function<List<String>, Optional<Answer>> ask;
    private final Map<List<String>, Optional<Answer>> answers = new HashMap<>();
    private final List<FlagComplaint> complaints = new ArrayList<>();
    private boolean complete = true;

    private FlagInterview(Component component, Function<List<String>, Optional<Answer>> ask) {
        this.component = component;
        this.ask = ask;
    }

    static FlagInterview hold(Component component, List<Flag> all, Function<List<String>, Optional<Answer>> ask) {
        FlagInterview interview = new FlagInterview(component, ask);
        List<Flag> parsed = interview.sift(all, interview::parse);
        if (interview.complete) {
            interview.sift(parsed, interview::applyGates).forEach(interview::compareWithHelp);
        }
        return interview;
    }

    List<FlagComplaint> complaints() {
        return List.copyOf(complaints);
    }

    /** Whether the binary passed judgement on every flag. */
    boolean complete() {
        return complete;
    }

    FlagHelp help() {
        return new FlagHelp(answer(List.of("--help")).map(Answer::text).orElse(""));
    }

    private List<Flag> sift(List<Flag> flags, Function<List<Flag>, Optional<FlagComplaint>> question) {
        List<Flag> rest = flags;
        for (Optional<FlagComplaint> found = question.apply(rest); found.isPresent(); found = question.apply(rest)) {
            FlagComplaint complaint = found.get().flag() != null
                    ? found.get()
                    : trace(rest, question).orElse(found.get());
            complaints.add(complaint);
            if (complaint.flag() == null) {
                complete = false;
                break;
            }
            rest = complaint.removedFrom(rest);
        }
        return rest;
    }

    /** Finds the flag behind words that name none, by adding the user's flags to ours one by one. */
    private static Optional<FlagComplaint> trace(
            List<Flag> flags, Function<List<Flag>, Optional<FlagComplaint>> question) {
        List<Flag> given = new ArrayList<>(
                flags.stream().filter(flag -> flag.origin() == null).toList());
        if (question.apply(given).isPresent()) {
            return Optional.empty();
        }
        for (Flag flag : flags) {
            if (flag.origin() != null) {
                given.add(flag);
                Optional<FlagComplaint> complaint = question.apply(given);
                if (complaint.isPresent()) {
                    return Optional.of(new FlagComplaint(
                            FlagComplaint.Kind.BAD_VALUE,
                            flag,
                            "",
                            complaint.get().said()));
                }
            }
        }
        return Optional.empty();
    }

    private Optional<FlagComplaint> parse(List<Flag> flags) {
        return required(FlagQuestions.arguments(component, flags)).flatMap(answer -> FlagComplaint.in(answer, flags));
    }

    private Optional<FlagComplaint> applyGates(List<Flag> flags) {
        return FlagQuestions.deeper(component, flags)
                .flatMap(this::required)
                .filter(answer -> !answer.text().contains(FlagQuestions.NO_SUCH_FILE))
                .flatMap(answer -> FlagComplaint.in(answer, flags));
    }

    private void compareWithHelp(Flag flag) {
        String name = FlagText.name(flag);
        if (flag.origin() == null || !FlagHelp.listsAllItemsOf(name)) {
            return;
        }
        List<String> listed = help().itemsOf(name);
        complete &= !listed.isEmpty();
        for (String item : FlagText.items(flag)) {
            if (!listed.isEmpty() && !listed.contains(item)) {
                complaints.add(
                        new FlagComplaint(FlagComplaint.Kind.UNKNOWN, flag, item, "its --help does not list " + item));
            }
        }
    }

    private Optional<Answer> required(List<String> arguments) {
        Optional<Answer> answer = answer(arguments);
        complete &= answer.isPresent();
        return answer;
    }

    private Optional<Answer> answer(List<String> arguments) {
        return answers.computeIfAbsent(arguments, ask);
    }
}
