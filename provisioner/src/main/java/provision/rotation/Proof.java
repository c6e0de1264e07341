package provision.rotation;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import provision.checks.EncryptionChange;
import provision.cluster.Endpoint;
import provision.components.Daemon;
import provision.components.Identities;
import provision.components.Knock;
import provision.components.controlplane.ApiServer;
import provision.components.etcd.Etcd;
import provision.components.node.Kubelet;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Secret;
import provision.host.Probe;
import provision.host.Script;
import provision.kube.Documents;
import provision.kube.Kubectl;
import provision.pki.Authority;
import provision.pki.Tokens;
import provision.plan.ActionContext;
import provision.plan.Change;
import provision.plan.Listener;
import provision.plan.Machine;
import provision.plan.Rotation;
import provision.plan.Site;
import provision.plan.Trust;

/** Shows that the old key opens nothing. Each try is repeated with the new key, so that a door which is simply shut proves nothing. */
record Proof(Site site, Rotation rotation, ActionContext context) {
    private static final String AUTHENTICATION = "extension-apiserver-authentication";

    void run(Machine apiHost) throws InterruptedException {
        switch (rotation.kind()) {
            case CA -> authorities(apiHost);
            case SERVICE_ACCOUNT -> tokens(apiHost);
            default -> secrets();
        }
    }

    private List<Machine> running(Daemon daemon) {
        return site.members().stream()
                .filter(host -> host.facts().served().contains(daemon.name()))
                .toList();
    }

    private void authorities(Machine apiHost) throws InterruptedException {
        // The apiservers only ever add to it, and extension servers such as metrics-server trust all that it lists.
        Map<String, String> wanted = Map.of(
                "client-ca-file",
                rotation.to().cluster().certificate(),
                "requestheader-client-ca-file",
                rotation.to().frontProxy().certificate());
        context.apply(
                apiHost,
                Change.of(
                                "take the old CAs out of " + AUTHENTICATION,
                                Script.of(
                                        "kubectl",
                                        "patch",
                                        "configmap",
                                        AUTHENTICATION,
                                        "--namespace=kube-system",
                                        "--type=merge",
                                        "--patch=" + Documents.json(Map.of("data", wanted))))
                        .viaApi());
        for (Machine host : running(ApiServer.DAEMON)) {
            certificates(host, Knock.apiserver(site, host), Trust::cluster);
        }
        for (Machine host : running(Kubelet.DAEMON)) {
            certificates(
                    apiHost,
                    new Knock(Kubelet.DAEMON.name(), host.accessIp(), Kubelet.port(host.node())),
                    Trust::cluster);
        }
        for (Machine host : running(Etcd.DAEMON)) {
            certificates(
                    host,
                    new Knock(Etcd.DAEMON.name(), Listener.LOOPBACK, Integer.toString(Etcd.CLIENT_PORT)),
                    Trust::etcd);
        }
        Probe<JsonNode> published = Kubectl.get("/api/v1/namespaces/kube-system/configmaps/" + AUTHENTICATION);
        JsonNode data = context.ask(apiHost, published)
                .known(AUTHENTICATION)
                .orElseThrow()
                .path("data");
        if (!wanted.entrySet().stream()
                .allMatch(key -> data.path(key.getKey()).asText().equals(key.getValue()))) {
            throw new Failure(Finding.error("rotation-unproved", "extension servers may still trust the old CA")
                    .seen("something has put another CA back into the ConfigMap " + AUTHENTICATION)
                    .fix("look for an apiserver outside the inventory; then run this again"));
        }
    }

    private void certificates(Machine from, Knock door, Function<Trust, Authority> which) throws InterruptedException {
        Instant soon = site.clock().instant().plus(Duration.ofHours(1));
        both(
                from,
                door,
                trust -> Knock.pem(which.apply(trust).issue(Identities.client("provision:proof"), site.clock(), soon)));
    }

    private void tokens(Machine apiHost) throws InterruptedException {
        Secret token = new Secret(context.ask(
                        apiHost, Kubectl.run("create", "token", "default", "--namespace=kube-public", "--duration=10m"))
                .known("a new token")
                .orElseThrow());
        for (Machine host : running(ApiServer.DAEMON)) {
            both(host, Knock.apiserver(site, host), trust -> Tokens.resigned(token, trust.signingKey()));
        }
    }

    private void both(Machine from, Knock door, Function<Trust, Secret> credential) throws InterruptedException {
        context.apply(from, door.expecting(false, "the old key", credential.apply(rotation.from())));
        context.apply(from, door.expecting(true, "the new key", credential.apply(rotation.to())));
    }

    private void secrets() throws InterruptedException {
        for (Machine host : running(ApiServer.DAEMON)) {
            Probe<String> list = Probe.text(Script.of(
                            "kubectl",
                            "--server=" + new Endpoint(host.ip(), site.network().apiPort()).url(),
                            "get",
                            "secrets",
                            "--all-namespaces",
                            "-o",
                            "name"))
                    .within(Duration.ofMinutes(10));
            context.ask(host, list).known("the Secrets, as " + host.name() + " reads them");
        }
        requireRewritten();
    }

    /** No waiver gets past this: dropping the old key would lose those Secrets. */
    void requireRewritten() {
        Machine member = running(Etcd.DAEMON).get(0);
        List<String> others = context.ask(member, EncryptionChange.stored(site))
                .known("the keys that Secrets are stored under")
                .orElse("")
                .lines()
                .filter(name -> !Rotation.encryption(rotation.to()).keyNames().contains(name))
                .toList();
        if (!others.isEmpty()) {
            throw new Failure(
                    Finding.error("rotation-unproved", "some Secrets are not stored under the new key")
                            .seen("etcd still has " + String.join(", ", others))
                            .fix(
                                    "look for an apiserver outside the inventory, and for an admission webhook that refuses to update Secrets; then run this again"));
        }
    }
}
