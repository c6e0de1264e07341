package provision.report;

import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import provision.backup.BackupList;
import provision.cluster.Row;
import provision.components.AdminKubeconfig;
import provision.components.Grant;
import provision.diagnostic.Finding;
import provision.explain.Catalogue;
import provision.journal.JsonLine;
import provision.renewal.Expiry;

/** The answers of {@code checks}, {@code explain}, {@code init}, {@code import} and {@code kubeconfig}, as text or JSON Lines. */
public final class Reference {
    private final Consumer<String> out;
    private final boolean json;

    public Reference(Consumer<String> out, boolean json) {
        this.out = out;
        this.json = json;
    }

    public void list(Catalogue catalogue) {
        if (json) {
            catalogue.entries().forEach(this::describe);
            return;
        }
        catalogue.families().forEach((family, entries) -> {
            out.accept(family);
            entries.forEach(entry -> out.accept(String.format("  %-28s %s", entry.id(), entry.summary())));
            out.accept("");
        });
    }

    public void describe(Catalogue.Entry entry) {
        out.accept(
                json
                        ? new JsonLine("check")
                                .with("id", entry.id())
                                .with("family", entry.family())
                                .with("summary", entry.summary())
                                .with("cause", entry.cause())
                                .with("fix", entry.fix())
                                .text()
                        : entry.id() + ": " + entry.summary() + "\n  cause:  " + entry.cause() + "\n  fix:    "
                                + entry.fix()
                                + entry.waiverLimit()
                                        .map(limit -> "\n  note:   " + limit)
                                        .orElse(""));
    }

    public void variable(Row row) {
        String fix = row.has("asks") ? row.fix() : "";
        String usual = row.whenUnset().replace("`", "");
        String meaning = row.meaning().replaceAll("\\[([^]]+)]\\([^)]+\\)", "$1");
        out.accept(
                json
                        ? new JsonLine("variable")
                                .with("name", row.name())
                                .with("status", row.status())
                                .with("meaning", meaning)
                                .with("default", usual)
                                .with("fix", fix)
                                .text()
                        : String.join(", ", row.spellings()) + ": " + row.status() + "\n  meaning:  " + meaning
                                + (usual.isEmpty() ? "" : "\n  default:  " + usual)
                                + (fix.isEmpty() ? "" : "\n  instead:  " + fix));
    }

    /** The text of a new inventory, and what it leaves out. */
    public void inventory(String yaml, List<String> omissions) {
        out.accept(
                json
                        ? new JsonLine("new-inventory")
                                .with("yaml", yaml)
                                .with("omitted", String.join("\n", omissions))
                                .text()
                        : yaml.stripTrailing());
    }

    /** Where the admin kubeconfig is and where it leads; never its key. */
    public void kubeconfig(Path file, AdminKubeconfig content) {
        out.accept(
                json
                        ? new JsonLine("kubeconfig")
                                .with("path", file)
                                .with("context", content.currentContext())
                                .with("server", content.currentServer())
                                .with("tunnel", content.tunnel().orElse(null))
                                .text()
                        : "\nThe admin kubeconfig is " + file + "\nIts current context is " + content.currentContext()
                                + ", at " + content.currentServer());
    }

    public void certificates(List<Expiry> rows) {
        if (!rows.isEmpty()) {
            (json ? ExpiryTable.json(rows) : ExpiryTable.text(rows)).forEach(out);
        }
    }

    public void grants(List<Grant> grants, Instant now) {
        table(
                "grant",
                List.of("name", "role", "namespace", "until", "state", "user"),
                grants.stream()
                        .map(grant -> Arrays.<@Nullable Object>asList(
                                grant.name(),
                                grant.binding().role(),
                                grant.binding().namespace().isEmpty()
                                        ? null
                                        : grant.binding().namespace(),
                                grant.until().orElse(null),
                                grant.hasEnded(now) ? "expired" : "active",
                                grant.user()))
                        .toList());
    }

    public void backups(List<BackupList.Entry> backups) {
        table(
                "backup",
                List.of("taken", "kind", "bytes", "name"),
                backups.stream()
                        .map(each ->
                                Arrays.<@Nullable Object>asList(each.taken(), each.kind(), each.bytes(), each.name()))
                        .toList());
    }

    private void table(String event, List<String> fields, List<List<@Nullable Object>> rows) {
        (json ? Table.json(event, fields, rows) : Table.text(fields, rows)).forEach(out);
    }

    /** In the order given, which is their rank. */
    public void findings(List<Finding> findings) {
        String gap = "";
        for (Finding finding : findings) {
            out.accept(
                    json
                            ? JsonLine.finding(null, finding).text()
                            : gap + FindingGroup.of(List.of(finding)).get(0).text());
            gap = "\n";
        }
    }
}
