package provision.cli;

import java.time.Clock;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import provision.diagnostic.Secret;
import provision.ssh.Prompter;

/** One command line's result, with a fake installer and at most one answer to a question. */
record Invocation(int exit, String out, String err) {
    static Invocation of(Object... arguments) {
        return with(new FakeInstaller(), Map.of(), "", arguments);
    }

    static Invocation with(Installer installer, Map<String, String> environment, String answer, Object... arguments) {
        Deque<String> answers = new ArrayDeque<>(List.of(answer));
        Prompter prompter = new Prompter() {
            @Override
            public boolean interactive() {
                return true;
            }

            @Override
            public Optional<Secret> secret(String question) {
                return Optional.ofNullable(answers.poll()).map(Secret::new);
            }

            @Override
            public boolean confirm(String question) {
                return false;
            }
        };
        List<String> out = new ArrayList<>();
        List<String> err = new ArrayList<>();
        Surroundings surroundings =
                new Surroundings(out::add, err::add, prompter, environment, Clock.systemUTC(), null);
        List<String> words = Stream.of(arguments).map(Object::toString).toList();
        int exit = new Cli(surroundings, installer, words).run();
        return new Invocation(exit, String.join("\n", out), String.join("\n", err));
    }

    String all() {
        return out + "\n" + err;
    }
}
