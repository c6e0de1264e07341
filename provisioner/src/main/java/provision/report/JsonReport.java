package provision.report;

import java.util.List;
import java.util.function.Consumer;
import provision.diagnostic.Finding;
import provision.engine.Event;
import provision.engine.Result;
import provision.journal.JsonLine;

/** JSON Lines: one finding per host, and the summary last. */
public final class JsonReport implements Report {
    private final Consumer<String> out;
    private final boolean showChanges;
    private final CommandFilter commands;
    private final Sparse sparse = new Sparse();

    public JsonReport(Consumer<String> out, boolean showChanges, RemoteCommands commands) {
        this.commands = new CommandFilter(commands);
        this.out = out;
        this.showChanges = showChanges;
    }

    @Override
    public void event(Event event) {
        boolean shown = event instanceof Event.Found
                || event instanceof Event.Waiting
                || commands.admits(event)
                || (event instanceof Event.Fetching fetching && sparse.admits(fetching.progress()))
                || (event instanceof Event.Changed && showChanges)
                || (event instanceof Event.Finished finished
                        && !finished.stage().equals("preflight"));
        if (shown) {
            print(JsonLine.of(event));
        }
    }

    @Override
    public void problem(Finding finding) {
        print(JsonLine.finding(null, finding));
    }

    @Override
    public void note(String text) {
        print(new JsonLine("note").with("message", text));
    }

    @Override
    public void stages(List<StageListing> stages) {
        for (StageListing stage : stages) {
            print(new JsonLine("stage-info")
                    .with("stage", stage.name())
                    .with("summary", stage.summary())
                    .with("groups", stage.groups())
                    .with("needs", stage.needs()));
            for (StageListing.LastResult last : stage.results()) {
                Result result = last.result();
                print(JsonLine.task("last-result", stage.name(), last.host())
                        .with("result", result == null ? null : result.label()));
            }
        }
    }

    @Override
    public void end(Summary summary) {
        print(new JsonLine("summary")
                .with("ok", summary.ok())
                .with("errors", summary.errors())
                .with("warnings", summary.warnings())
                .with("changed", summary.changed())
                .with("seconds", summary.took())
                .with("exit", summary.exitCode())
                .with("next", summary.next())
                .with("log", summary.log()));
    }

    private void print(JsonLine line) {
        out.accept(line.text());
    }
}
