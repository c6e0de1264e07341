package provision.engine;

import java.time.Duration;
import java.util.List;
import provision.diagnostic.Finding;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.plan.ActionContext;
import provision.plan.Change;
import provision.plan.Expectation;
import provision.plan.Machine;
import provision.ssh.Output;
import provision.ssh.Shell;

/** Lets one task's guarded action reach the hosts. */
record TaskActionContext(Run run, Task task) implements ActionContext {
    @Override
    public Observations observe(Machine host, List<? extends Probe<?>> probes) {
        return run.fleet().observe(host, probes);
    }

    @Override
    public void apply(Machine host, Change change) throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        run.fleet().apply(host, run.gauged(task, host, change));
    }

    @Override
    public Output download(Machine host, Script script, Shell.Sink sink, Duration limit) {
        return run.fleet().shell(host).download(script.standalone(host.node().binDir()), sink, limit);
    }

    @Override
    public void await(Machine host, Expectation expectation) throws InterruptedException {
        run.waiter().await(task, host, expectation);
    }

    @Override
    public void reconnect(Machine host, Expectation back) throws InterruptedException {
        new Reconnection(run, task, run.fleet().lease()).await(host, back);
    }

    @Override
    public void release(String stage) {
        run.releases().add(task, stage);
    }

    @Override
    public boolean mayPassArtifacts() {
        return run.dispatch().mayPass(run.site().targets().size());
    }

    @Override
    public void report(Finding finding) {
        run.reporter().found(task, run.reporter().waive(List.of(finding)));
    }
}
