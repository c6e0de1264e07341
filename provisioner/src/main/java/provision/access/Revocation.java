package provision.access;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import provision.checks.ApiQuestion;
import provision.cluster.Role;
import provision.components.Grant;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Spelling;
import provision.host.Probe;
import provision.host.Script;
import provision.kube.Documents;
import provision.kube.RoleBinding;
import provision.plan.Change;
import provision.plan.Check;
import provision.plan.Expectation;
import provision.plan.Machine;
import provision.plan.Site;
import provision.plan.Stage;
import provision.plan.StageSpec;
import provision.plan.Work;
import provision.stages.KeyErrand;

/** {@code access revoke}: takes a person's identities out of every binding, also those that somebody else made. */
public final class Revocation extends KeyErrand {
    private static final String EVERYONE = "system:authenticated";
    private final String who;
    private volatile List<RoleBinding> bindings = List.of();

    /** For a person's name, or one identity of theirs. */
    public Revocation(String who) {
        this.who = who;
    }

    @Override
    public String name() {
        return "access";
    }

    private boolean means(String subject) {
        return Grant.nameIn(subject)
                .filter(name -> who.equals(name) || who.equals(subject))
                .isPresent();
    }

    @Override
    protected List<Check> checks() {
        return List.of(new ApiQuestion(RoleBinding.ALL, (site, seen) -> judge(RoleBinding.all(seen))));
    }

    private List<Finding> judge(List<RoleBinding> all) {
        bindings = all.stream()
                .filter(binding -> binding.subjects().stream().anyMatch(this::means))
                .toList();
        if (bindings.isEmpty()) {
            List<String> names =
                    Grant.among(all).stream().map(Grant::name).distinct().toList();
            throw new Failure(Finding.error("access-unknown", "nobody called \"" + who + "\" has a grant")
                    .seen("there are grants to " + (names.isEmpty() ? "nobody" : String.join(", ", names)))
                    .fix(Spelling.nearest(who, names)
                                    .map(near -> "did you mean " + near + "? ")
                                    .orElse("") + "If it has been revoked already, nothing is left to do")
                    .then("provision access list"));
        }
        String common = all.stream()
                .filter(binding -> !binding.isDefault() && binding.subjects().contains(EVERYONE))
                .map(binding -> binding.title() + " gives " + binding.role())
                .collect(Collectors.joining("\n"));
        return common.isEmpty()
                ? List.of()
                : List.of(
                        Finding.warning(
                                        "access-remains",
                                        "until its certificate ends, the kubeconfig keeps the rights of " + EVERYONE)
                                .seen(common)
                                .fix(
                                        "bind those roles to somebody in particular; or run `provision rotate ca`, which voids every certificate"));
    }

    @Override
    public List<Stage> stages(List<Stage> playbook) {
        return List.of(StageSpec.of(
                "revoke", "Takes the identities out of every binding, and sees them refused", Set.of(), this::work));
    }

    private Work work(Site site, Machine host) {
        List<Grant> own = Grant.among(bindings).stream()
                .filter(grant -> means(grant.binding().name()))
                .toList();
        Work work = Work.NONE;
        for (Grant grant : own) {
            work = work.change(host, grant.delete());
        }
        for (RoleBinding binding : bindings) {
            work = own.contains(new Grant(binding)) ? work : work.change(host, strike(binding));
        }
        for (RoleBinding binding : bindings) {
            for (String subject :
                    binding.subjects().stream().filter(this::means).toList()) {
                work = work.expect(powerless(site, subject, binding.namespace()));
            }
        }
        String ended = own.stream().map(Grant::summary).collect(Collectors.joining("\n"));
        return own.isEmpty()
                ? work
                : work.act(
                        "",
                        context -> context.report(Finding.info("access-revoked", "these are shut out")
                                .seen(ended)
                                .fix("none is needed")));
    }

    /** It fails if somebody has edited the binding meanwhile. */
    private Change strike(RoleBinding binding) {
        List<JsonNode> others = IntStream.range(0, binding.subjects().size())
                .filter(at -> !means(binding.subjects().get(at)))
                .mapToObj(at -> binding.object().path("subjects").get(at))
                .toList();
        String patch = Documents.json(Documents.map(
                "metadata",
                Map.of("resourceVersion", binding.object().at("/metadata/resourceVersion")),
                "subjects",
                others));
        return Change.of(
                        "take " + who + " out of " + binding.title(),
                        binding.kubectl("patch", "--type=merge", "--patch=" + patch))
                .viaApi();
    }

    /** Each apiserver has its own copy of the bindings. One that is down reads them as it starts. */
    private Expectation powerless(Site site, String subject, String namespace) {
        Map<String, Probe<String>> answers = new TreeMap<>();
        site.addresses(Role.CONTROL_PLANE)
                .forEach((name, address) -> answers.put(
                        name,
                        Probe.text(Script.of(
                                        "own-rights",
                                        address,
                                        Integer.toString(site.network().apiPort()),
                                        subject,
                                        namespace.isEmpty() ? "default" : namespace))
                                .viaApi()));
        return Expectation.of(subject + " to be refused", List.copyOf(answers.values()), seen -> {
                    boolean heard = answers.values().stream()
                            .anyMatch(probe -> seen.get(probe).isPresent());
                    String left = answers.entrySet().stream()
                            .filter(each -> !heard || seen.get(each.getValue()).is(rights -> !rights.isEmpty()))
                            .map(each -> each.getKey() + ": "
                                    + seen.get(each.getValue()).fold(rights -> rights, why -> why))
                            .collect(Collectors.joining("\n"));
                    return left.isEmpty()
                            ? List.of()
                            : List.of(
                                    Finding.error("access-remains", subject + " is not seen to be refused")
                                            .seen(left)
                                            .fix(
                                                    "look for an authoriser besides RBAC, or a controller that puts the binding back; `provision rotate ca` voids every certificate"));
                })
                .within(Duration.ofSeconds(15));
    }
}
