package provision.cli;

import java.util.List;
import java.util.function.Function;
import picocli.CommandLine.Command;
import provision.journal.JournalHistory;
import provision.plan.Stage;
import provision.report.StageListing;

@Command(
        name = "stages",
        description = "List the stages; with -i, also their last result on each host.",
        footer = {"  provision stages", "  provision stages -i hosts.yaml"})
final class StagesCommand extends ClusterCommand {

    @Override
    public String typed() {
        return "provision stages";
    }

    @Override
    public void validate() {
        options.validate(false);
    }

    @Override
    public int run(Workspace workspace, Session session) {
        List<Stage> playbook = workspace.playbook();
        Project project = options.sources().isEmpty() ? null : workspace.read(playbook);
        List<Stage> stages = project == null ? playbook : project.stages();
        Function<Stage, List<StageListing.LastResult>> results =
                project == null ? stage -> List.of() : lastResults(workspace, project);
        session.stages(stages.stream()
                .map(stage -> new StageListing(
                        stage.name(),
                        stage.summary(),
                        stage.groups(),
                        stages.stream()
                                .map(Stage::name)
                                .filter(stage.prerequisites()::contains)
                                .toList(),
                        results.apply(stage)))
                .toList());
        return session.end(0, null);
    }

    private static Function<Stage, List<StageListing.LastResult>> lastResults(Workspace workspace, Project project) {
        JournalHistory history = workspace.history(project);
        return stage -> project.tasks(stage).stream()
                .filter(project::withinLimit)
                .map(task -> new StageListing.LastResult(
                        task.host(), history.result(task).orElse(null)))
                .toList();
    }
}
