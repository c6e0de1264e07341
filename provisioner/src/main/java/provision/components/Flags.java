package provision.components;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.cluster.FileFlags;
import provision.cluster.Flag;
import provision.kube.Layout;

/** A command line under construction. */
public final class Flags {
    /** Lists that the user adds to: replacing ours would silently drop NodeRestriction, or etcd's corruption check. */
    private static final Set<String> ADDITIVE = Set.of("enable-admission-plugins", "feature-gates");

    /** The first issuer signs, and all are accepted. Ours stays behind the user's, or every pod's token would be void. */
    private static final String ISSUER = "service-account-issuer";

    private final List<Flag> flags = new ArrayList<>();

    /** By the value of a flag of ours, the files that it makes the daemon read. */
    private final Map<String, List<String>> files = new HashMap<>();

    public Flags set(String name, Object value) {
        flags.add(new Flag(name, value.toString(), null));
        return this;
    }

    /** A file of ours that the daemon reads as it starts. */
    public Flags reading(String name, String path) {
        files.putIfAbsent(path, List.of(path));
        return set(name, path);
    }

    /** The certificate and key of one of our identities. */
    public Flags credential(String certificateFlag, String keyFlag, String identity) {
        return reading(certificateFlag, Layout.certificate(identity)).reading(keyFlag, Layout.key(identity));
    }

    public Flags kubeconfig(String name, String identity) {
        String path = Layout.kubeconfig(identity);
        files.put(
                path, List.of(path, Layout.certificate(Layout.CA), Layout.certificate(identity), Layout.key(identity)));
        return set(name, path);
    }

    /** The files that those of ours name which the user leaves standing, and that the user's name. */
    List<String> inputs(List<Flag> given) {
        return with(given).stream()
                .flatMap(flag -> flag.origin() == null
                        ? files.getOrDefault(flag.value(), List.of()).stream()
                        : FileFlags.paths(flag))
                .distinct()
                .toList();
    }

    public Flags drop(String... names) {
        flags.removeIf(flag -> List.of(names).contains(flag.name()));
        return this;
    }

    /** Ours, without those that the user sets otherwise, followed by the user's. */
    List<Flag> with(List<Flag> given) {
        Set<String> ours = flags.stream().map(Flag::argument).collect(Collectors.toSet());
        List<Flag> users = given.stream()
                .filter(flag -> !ours.contains(flag.argument())
                        || given.stream()
                                .anyMatch(other -> canonical(other).equals(canonical(flag))
                                        && !other.argument().equals(flag.argument())))
                .toList();
        Set<String> overridden = users.stream().map(Flags::canonical).collect(Collectors.toSet());
        Stream<Flag> seconds = flags.stream()
                .filter(flag -> flag.name().equals(ISSUER)
                        && overridden.contains(ISSUER)
                        && users.stream()
                                .noneMatch(user ->
                                        canonical(user).equals(ISSUER) && Objects.equals(user.value(), flag.value())));
        return Stream.of(
                        flags.stream().filter(flag -> !overridden.contains(flag.name())),
                        users.stream().map(flag -> extended(flag, users)),
                        seconds)
                .flatMap(part -> part)
                .toList();
    }

    private Flag extended(Flag user, List<Flag> users) {
        String value = user.value();
        if (value == null
                || !ADDITIVE.contains(canonical(user))
                || flags.stream().noneMatch(flag -> flag.name().equals(canonical(user)))) {
            return user;
        }
        Set<String> disabled = users.stream()
                .filter(flag -> canonical(flag).equals(canonical(user).replace("enable", "disable")))
                .flatMap(Flags::items)
                .collect(Collectors.toSet());
        Stream<String> ours = flags.stream()
                .filter(flag -> flag.name().equals(canonical(user)))
                .flatMap(Flags::items)
                .filter(item -> !disabled.contains(item))
                .filter(item -> items(user)
                        .noneMatch(theirs -> !theirs.equals(item) && key(theirs).equals(key(item))));
        return new Flag(
                user.name(),
                Stream.concat(ours, items(user)).distinct().collect(Collectors.joining(",")),
                user.origin(),
                user.concealed());
    }

    private static String key(String item) {
        return item.split("=", 2)[0].strip();
    }

    private static Stream<String> items(Flag flag) {
        return Stream.of(Objects.requireNonNullElse(flag.value(), "").split(","))
                .filter(item -> !item.isEmpty());
    }

    public static Optional<Flag> last(List<Flag> flags, String name) {
        return flags.stream().filter(flag -> canonical(flag).equals(name)).reduce((first, second) -> second);
    }

    /** Kubernetes reads underscores in a flag's name as dashes. */
    public static String canonical(Flag flag) {
        return flag.name().replace('_', '-');
    }
}
