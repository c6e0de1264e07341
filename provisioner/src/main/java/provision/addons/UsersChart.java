package provision.addons;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import provision.cluster.Chart;
import provision.cluster.Cluster;
import provision.components.ApiObjects;
import provision.diagnostic.Origin;
import provision.kube.Documents;

/** One of the charts that the inventory lists. */
public record UsersChart(Chart chart) implements Unrendered {
    @Override
    public String name() {
        return "chart-" + chart.name();
    }

    @Override
    public List<String> documents() {
        return chart.path() == null ? List.of(chart.archive()) : List.of();
    }

    @Override
    public boolean needsHelm() {
        return true;
    }

    @Override
    public Origin origin(Cluster cluster) {
        return chart.origin();
    }

    @Override
    public ObjectSet render(Renderer renderer) throws InterruptedException {
        HelmChart source = new HelmChart(
                renderer,
                chart.name(),
                chart.path() == null ? renderer.file(chart.archive()) : chart.path(),
                chart.origin());
        source.review(chart.version(), chart.values());
        List<Manifest> objects = new ArrayList<>(source.render(chart.namespace(), chart.values()));
        Manifest home = new Manifest(
                Documents.tree(ApiObjects.object("v1", "Namespace", Documents.map("name", chart.namespace()))),
                chart.origin());
        if (!Set.of("default", "kube-system").contains(chart.namespace())
                && objects.stream().noneMatch(object -> home.is(object.object()))) {
            objects.add(0, home.createdOnly());
        }
        return new ObjectSet(name(), ObjectSet.Owner.CHART, objects, List.of(), null);
    }
}
