package provision.addons;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.cluster.Role;
import provision.diagnostic.Finding;
import provision.diagnostic.Observation;
import provision.host.Fields;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.kube.Documents;
import provision.kube.KubeNode;
import provision.kube.KubePod;
import provision.kube.Kubectl;
import provision.plan.Expectation;
import provision.plan.Site;
import provision.plan.Work;

/** Whether the objects that run something do so, and if not, why. */
record Workloads(Site site, List<Manifest> objects) {
    private static final Set<String> KINDS =
            Set.of("Deployment", "StatefulSet", "DaemonSet", "Job", "Pod", "APIService");
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    /** A pod may fail for a while until what it depends on runs. */
    private static final Duration SETTLING = Duration.ofSeconds(75);

    private static final Duration LASTING = Duration.ofSeconds(10);

    private static final Pattern NO_IMAGE = Pattern.compile("ImagePullBackOff|ErrImageNeverPull|InvalidImageName");
    private static final Pattern STUCK = Pattern.compile("CrashLoopBackOff|Error|Unschedulable|FailedMount");

    Workloads {
        objects = objects.stream()
                .filter(object -> KINDS.contains(object.kind()) && Wave.of(object) == Wave.BUILT_IN)
                .toList();
    }

    static boolean runsOnce(Manifest object) {
        return Set.of("Job", "Pod").contains(object.kind());
    }

    Work ready() {
        return objects.isEmpty() ? Work.NONE : Work.NONE.expect(expectation(Goal.READY));
    }

    /**
     * As {@link #ready}, for the user's pods, which may have no probe and so are ready for as long as they take to crash.
     * A run waits until each container has lasted a while. {@code status} asks that only of one that has crashed before.
     */
    Work steady() {
        return objects.isEmpty()
                ? Work.NONE
                : Work.NONE
                        .watch(expectation(Goal.NOT_CRASHING))
                        .act(
                                "",
                                context -> context.await(
                                        site.with(Role.CONTROL_PLANE).get(0), expectation(Goal.STEADY)));
    }

    private enum Goal {
        READY,
        NOT_CRASHING,
        STEADY,
        ENDED
    }

    /** For a hook, whose pod must have ended. */
    Expectation finished() {
        return expectation(Goal.ENDED);
    }

    private Expectation expectation(Goal goal) {
        List<Probe<?>> evidence = objects.stream()
                .map(Manifest::home)
                .distinct()
                .<Probe<?>>flatMap(namespace -> Stream.of(podsAndEvents(namespace), lastWords(namespace)))
                .toList();
        List<Probe<?>> probes = new ArrayList<>(List.of(Kubectl.nodes()));
        Wave.batches(objects, false).forEach(batch -> probes.add(Applied.live(batch)));
        // The pods are read last, so that they are never older than what a workload's status says of them.
        probes.addAll(evidence);
        return new Expectation(
                objects.size() == 1 ? objects.get(0).title() + " to run" : "the workloads to run",
                probes,
                seen -> lagging(seen, goal).stream().map(Lag::finding).toList(),
                PATIENCE,
                seen -> lagging(seen, goal).stream().anyMatch(Lag::hopeless),
                null,
                goal == Goal.READY ? evidence : List.of());
    }

    private static Probe<JsonNode> podsAndEvents(String namespace) {
        return Kubectl.run("get", "pods,events", "--namespace=" + namespace, "--output=json")
                .map(Documents::parse);
    }

    private static Probe<Fields> lastWords(String namespace) {
        return Probe.fields(Script.of("last-words", namespace)).viaApi();
    }

    private record Lag(Finding finding, boolean hopeless) {}

    private List<Lag> lagging(Observations seen, Goal goal) {
        // A node that is down fails its own stages, and must not fail this one too.
        Set<String> down = seen.get(Kubectl.nodes()).ignoringUnknown().orElse(List.of()).stream()
                .filter(KubeNode::silent)
                .map(KubeNode::name)
                .collect(Collectors.toSet());
        List<Lag> lags = new ArrayList<>();
        for (List<Manifest> batch : Wave.batches(objects, false)) {
            Observation<List<JsonNode>> answer = seen.get(Applied.live(batch));
            if (answer.isUnknown()) {
                lags.add(new Lag(
                        Finding.error("probe-failed", "could not find out the state of the workloads")
                                .seen(answer.reason())
                                .fix("fix what the message above names"),
                        false));
            }
            // One that is missing is drift, or a Job that has removed itself.
            answer.ignoringUnknown()
                    .ifPresent(live -> batch.forEach(object -> live.stream()
                            .filter(object::is)
                            .findFirst()
                            .ifPresent(held -> shortfall(held, down.size(), goal == Goal.ENDED)
                                    .or(() -> tooYoung(held, around(object, seen), goal))
                                    .ifPresent(state -> lags.add(lag(object, held, state, seen, down))))));
        }
        return lags;
    }

    private Optional<String> tooYoung(JsonNode live, List<JsonNode> around, Goal goal) {
        Instant lately = site.clock().instant().minus(LASTING);
        return around.stream()
                .filter(pod -> isPodOf(live, pod))
                .flatMap(pod -> Documents.elements(pod.at("/status/containerStatuses")))
                .filter(container -> goal == Goal.STEADY
                        || (goal == Goal.NOT_CRASHING
                                && container
                                                .at("/lastState/terminated/exitCode")
                                                .asInt()
                                        != 0))
                .filter(container -> changed(container).isAfter(lately))
                .findFirst()
                .map(container -> "the container " + container.path("name").asText() + " has only just "
                        + (container.path("state").has("running") ? "started" : "failed"));
    }

    /** When it started, if it runs, and else when it last failed. */
    private static Instant changed(JsonNode container) {
        JsonNode end =
                container.at(container.path("state").has("terminated") ? "/state/terminated" : "/lastState/terminated");
        JsonNode time = container.path("state").has("running")
                ? container.at("/state/running/startedAt")
                : end.path(end.path("exitCode").asInt() == 0 ? "" : "finishedAt");
        return time.isTextual() ? Instant.parse(time.asText()) : Instant.EPOCH;
    }

    private static List<JsonNode> around(Manifest object, Observations seen) {
        return seen.get(podsAndEvents(object.home())).ignoringUnknown().stream()
                .flatMap(list -> Documents.elements(list.path("items")))
                .toList();
    }

    /** Empty once it runs as described. */
    static Optional<String> shortfall(JsonNode live, int nodesDown, boolean toTheEnd) {
        JsonNode status = live.path("status");
        if (status.path("observedGeneration").asLong()
                        < live.at("/metadata/generation").asLong()
                && live.path("apiVersion").asText().startsWith("apps/")) {
            return Optional.of("the controller manager has not seen it yet");
        }
        int replicas = live.at("/spec/replicas").asInt();
        boolean byHand = live.at("/spec/paused").asBoolean()
                || live.at("/spec/updateStrategy/type").asText().equals("OnDelete")
                || live.at("/spec/updateStrategy/rollingUpdate/partition").asInt() > 0;
        String phase = status.path("phase").asText();
        return switch (live.path("kind").asText()) {
            case "Deployment" ->
                count(
                        replicas,
                        status.path("availableReplicas").asInt(),
                        byHand
                                ? 0
                                : Math.max(replicas, status.path("replicas").asInt())
                                        - status.path("updatedReplicas").asInt());
            case "StatefulSet" ->
                count(
                        replicas,
                        status.path("readyReplicas").asInt(),
                        byHand ? 0 : replicas - status.path("updatedReplicas").asInt());
            case "DaemonSet" -> {
                int wanted = status.path("desiredNumberScheduled").asInt() - nodesDown;
                yield count(
                        wanted,
                        status.path("numberAvailable").asInt(),
                        byHand
                                ? 0
                                : wanted - status.path("updatedNumberScheduled").asInt());
            }
            case "Job" ->
                Optional.of("it has not completed")
                        .filter(any -> !holds(live, "Complete")
                                && !live.at("/spec/suspend").asBoolean());
            case "Pod" ->
                Optional.of("it is " + phase)
                        .filter(any -> !phase.equals("Succeeded") && (toTheEnd || !holds(live, "Ready")));
            default -> Optional.of("it does not answer").filter(any -> !holds(live, "Available"));
        };
    }

    private static Optional<String> count(int wanted, int ready, int old) {
        return ready < wanted
                ? Optional.of(ready + " of " + wanted + " pods are ready")
                : Optional.of(old + " pods are yet to be replaced").filter(any -> old > 0);
    }

    private static boolean holds(JsonNode live, String type) {
        return Documents.elements(live.at("/status/conditions"))
                .anyMatch(condition -> condition.path("type").asText().equals(type)
                        && condition.path("status").asText().equals("True"));
    }

    private Lag lag(Manifest object, JsonNode live, String state, Observations seen, Set<String> down) {
        List<JsonNode> around = around(object, seen);
        // The newest first: an older pod may be of the description that this run has just put right.
        List<JsonNode> pods = around.stream()
                .filter(pod -> isPodOf(live, pod)
                        && !down.contains(pod.at("/spec/nodeName").asText()))
                .sorted(Comparator.comparing(Workloads::born).reversed())
                .toList();
        List<String> causes = pods.stream()
                .filter(pod -> !holds(pod, "Ready"))
                .limit(3)
                .map(pod -> cause(pod, around))
                .toList();
        Stream<String> log = seen.get(lastWords(object.home())).ignoringUnknown().stream()
                .flatMap(lines -> pods.stream()
                        .map(pod -> lines.all(new KubePod(pod).name()))
                        .filter(said -> !said.isEmpty())
                        .limit(1))
                .flatMap(List::stream)
                .map(line -> "its log: " + line);
        Stream<String> own = Stream.concat(
                Documents.elements(live.at("/status/conditions"))
                        .filter(condition -> condition.path("type").asText().matches("ReplicaFailure|Failed")
                                || live.path("kind").asText().equals("APIService"))
                        .map(condition -> condition.path("message").asText()),
                lastWarning(live, around).stream());
        String evidence = Stream.of(Stream.of(state), causes.stream(), log, own)
                .flatMap(part -> part)
                .distinct()
                .collect(Collectors.joining("\n"));
        boolean settled = born(pods.isEmpty() ? live : pods.get(0))
                .plus(SETTLING)
                .isBefore(site.clock().instant());
        boolean hopeless = holds(live, "Failed")
                || live.at("/status/phase").asText().equals("Failed")
                || (pods.isEmpty()
                        ? settled && evidence.contains("forbidden")
                        : !holds(pods.get(0), "Ready")
                                && (NO_IMAGE.matcher(causes.get(0)).find()
                                        || (settled
                                                && STUCK.matcher(causes.get(0)).find())));
        return new Lag(
                Finding.error("workload-not-ready", object.title() + " does not run")
                        .seen(evidence)
                        .from(object.origin())
                        .fix("fix what its pods' state names; there is more in `kubectl -n " + object.home()
                                + " describe " + object.kind().toLowerCase(Locale.ROOT) + "/" + object.name() + "`"),
                hopeless);
    }

    private static Instant born(JsonNode live) {
        return Instant.parse(live.at("/metadata/creationTimestamp").asText());
    }

    private static boolean isPodOf(JsonNode workload, JsonNode pod) {
        JsonNode labels = workload.at("/spec/template/metadata/labels");
        return pod.path("kind").asText().equals("Pod")
                && !pod.path("metadata").has("deletionTimestamp")
                && (labels.isEmpty()
                        ? pod.at("/metadata/uid").equals(workload.at("/metadata/uid"))
                        : labels.propertyStream()
                                .allMatch(label -> pod.at("/metadata/labels")
                                        .path(label.getKey())
                                        .equals(label.getValue())));
    }

    private static String cause(JsonNode pod, List<JsonNode> around) {
        return (new KubePod(pod).summary()
                        + lastWarning(pod, around)
                                .filter(warning -> !warning.startsWith("BackOff"))
                                .map(warning -> "; " + warning)
                                .orElse(""))
                .replaceFirst(", back-off [^,]*", "");
    }

    private static Optional<String> lastWarning(JsonNode live, List<JsonNode> around) {
        return around.stream()
                .filter(event -> event.path("type").asText().equals("Warning")
                        && event.at("/involvedObject/uid").equals(live.at("/metadata/uid")))
                .max(Comparator.comparing(event -> event.path("lastTimestamp").asText()))
                .map(event -> event.path("reason").asText() + ": "
                        + event.path("message").asText());
    }
}
