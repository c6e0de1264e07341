package provision.cli;

import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.engine.Outcome;
import provision.engine.Request;
import provision.plan.Procedure;
import provision.renewal.CertificateListing;
import provision.renewal.Expiry;
import provision.renewal.Renewal;

@Command(
        name = "certs",
        description = "List when each certificate ends; or renew them, expired or not.",
        footer = {"  provision certs -i hosts.yaml", "  provision certs -i hosts.yaml --renew"})
final class CertsCommand extends ProcedureCommand {
    @Option(names = "--renew", description = "Issue new certificates, and restart the daemons one host at a time.")
    boolean renew;

    @Override
    String applying() {
        return "provision certs" + (renew ? " --renew" : "");
    }

    @Override
    Procedure procedure(Project project, Workspace workspace) {
        return new Renewal();
    }

    @Override
    public Request.Mode mode() {
        return renew ? super.mode() : Request.Mode.LOOK;
    }

    @Override
    public void validate() {
        if (dryRun && !renew) {
            throw new Failure(Finding.error("usage", "--dry-run goes with --renew")
                    .fix("add --renew, or leave --dry-run out: the listing changes nothing"));
        }
        super.validate();
    }

    @Override
    public int run(Workspace workspace, Session session) {
        if (renew) {
            return super.run(workspace, session);
        }
        Project project = workspace.readWithPasswords(workspace.playbook());
        CertificateListing listing = new CertificateListing(
                project.state().kubeconfig(), project.state().readKubeconfig());
        Outcome outcome = workspace.run(project, listing, Request.Mode.PREFLIGHT, false);
        if (outcome == Outcome.INTERRUPTED) {
            return session.interrupted();
        }
        session.flush();
        session.reference().certificates(listing.found());
        boolean due = listing.found().stream().anyMatch(each -> !each.authority() && each.state() != Expiry.State.OK);
        return session.end(outcome.exitCode(), due ? options.appendTo("provision certs --renew") : null);
    }
}
