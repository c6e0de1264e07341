package provision.playbook;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;
import provision.inventory.Inventory;
import provision.inventory.UserPath;
import provision.inventory.Value;
import provision.plan.Resource;

/** A {@code copy} or {@code template} step. */
record FileStep(String dest, OwnFile.Access access, Function<Inventory.Host, Content> content, Origin origin)
        implements OwnStep {
    private static final String ACCOUNT = "\\w[\\w.@$-]*";
    private static final Pattern OURS = Pattern.compile(
            "(/var/lib/provision|/etc/kubernetes/pki)/.*|/etc/containerd/config\\.toml|/etc/kubernetes/admin\\.conf"
                    + "|/etc/(systemd/system|init)/(" + ServiceStep.OURS + ")\\.(service|conf)");

    static Optional<OwnStep> read(String kind, PlaybookMap keys, List<String> files) {
        keys.only(List.of("src", "content", "dest", "mode", "owner", "group", "diff"))
                .needs(kind, "dest");
        keys.holds(
                "src",
                keys.has("src") != keys.has("content"),
                kind + " takes either src or content",
                "give a file on this machine as src, or the text itself as content");
        OwnFile.Access access = new OwnFile.Access(
                keys.matching("mode", "0?[0-7]{3,4}", "octal digits, as in \"0644\"")
                        .map(mode -> Integer.toOctalString(Integer.parseInt(mode, 8)))
                        .orElse(""),
                keys.matching("owner", ACCOUNT, "a user's name or number").orElse(""),
                keys.matching("group", ACCOUNT, "a group's name or number").orElse(""));
        boolean shown = keys.flag("diff").orElse(true);
        Optional<Path> source = keys.text("src").map(text -> locate(text, kind, keys.origin("src")));
        Optional<String> dest = keys.path("dest")
                .map(path -> path.endsWith("/")
                        ? path
                                + source.map(Path::getFileName)
                                        .map(Path::toString)
                                        .orElse("")
                        : path)
                .filter(path -> keys.holds("dest", !path.endsWith("/"), "dest names a folder", "add the file's name"))
                .filter(path -> keys.holds(
                        "dest",
                        !OURS.matcher(path).matches(),
                        path + " belongs to provision",
                        "set what you need in the inventory, or choose another path: each run would undo this step"));
        dest.ifPresent(files::add);
        Optional<Function<Inventory.Host, Content>> content = source.isPresent()
                ? fromFile(kind, source.get(), keys)
                : keys.scalar("content").map(text -> host -> Rendering.of(text, host));
        return dest.flatMap(path -> content.map(
                each -> new FileStep(path, access, shown ? each : each.andThen(Content::hidden), keys.origin("dest"))));
    }

    /** Like Ansible, looks in files/ or templates/ too. */
    private static Path locate(String text, String kind, Origin origin) {
        Path beside = UserPath.of(text, origin);
        Path usual = UserPath.of((kind.equals("copy") ? "files/" : "templates/") + text, origin);
        return !Files.exists(beside) && Files.exists(usual) ? usual : beside;
    }

    private static Optional<Function<Inventory.Host, Content>> fromFile(String kind, Path file, PlaybookMap keys) {
        if (!keys.holds(
                "src",
                !Files.isDirectory(file),
                "src is a folder",
                "write one step for each file, or copy an archive and unpack it with a command")) {
            return Optional.empty();
        }
        try {
            if (kind.equals("copy")) {
                Content content = Content.of(file);
                return Optional.of(host -> content);
            }
            Value.Scalar template =
                    new Value.Scalar(Files.readString(file), Value.Type.STRING, new Origin(file.toString(), 0, ""));
            return Optional.of(host -> Rendering.of(template, host));
        } catch (IOException e) {
            keys.findings()
                    .add(Finding.error("file-unreadable", "the src of a " + kind + " step cannot be read")
                            .seen(file
                                    + (Files.exists(file)
                                            ? " is not readable" + (kind.equals("copy") ? "" : " as UTF-8")
                                            : " does not exist"))
                            .from(keys.origin("src"))
                            .fix("fix the path or the file; a relative path starts at the playbook's folder"));
            return Optional.empty();
        }
    }

    @Override
    public List<Resource> on(Inventory.Host host, List<Resource> earlier) {
        return List.of(new OwnFile(dest, access, content.apply(host), origin));
    }
}
