package provision.addons;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import provision.cluster.AddOnSettings;
import provision.components.network.Cni;
import provision.plan.Installable;
import provision.plan.Machine;
import provision.plan.PodNetwork;
import provision.plan.Resource;
import provision.plan.Site;
import provision.plan.Work;

/** A pod network that runs as pods, and so is installed by the add-ons stage. */
public record AddOnNetwork(AddOn addOn, AddOnSettings given) implements PodNetwork {
    @Override
    public Map<String, String> settings() {
        Map<String, String> settings = new TreeMap<>(Map.of("kube_network_plugin", addOn.name()));
        addOn.texts("fixed")
                .forEach(
                        name -> settings.put(name, String.valueOf(given.values().get(name))));
        return settings;
    }

    @Override
    public List<Installable> parts() {
        return List.of();
    }

    @Override
    public boolean makesNodesReady() {
        return false;
    }

    @Override
    public Work onNode(Site site, Machine host) {
        return Work.NONE;
    }

    @Override
    public Optional<Overlay> overlay() {
        JsonNode network = addOn.descriptor().path("network");
        return Optional.of(
                new Overlay(network.path("link").asText(), network.path("port").asInt()));
    }

    @Override
    public List<Resource> preparations(Machine host) {
        return Cni.unmanaged(host, addOn.texts("links"));
    }
}
