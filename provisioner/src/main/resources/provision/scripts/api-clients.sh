#!/bin/sh
# The running pods, with what shows whether they call the API.
kube get pods --all-namespaces --field-selector=status.phase=Running -o 'jsonpath={range .items[*]}{.metadata.namespace}|{.metadata.name}|{.metadata.uid}|{.spec.serviceAccountName}|{.metadata.ownerReferences[0].kind}|{.metadata.ownerReferences[0].name}|{.metadata.labels.pod-template-hash}|{.spec.volumes[*].projected.sources[*].serviceAccountToken.path}|{.spec.volumes[*].configMap.name}|{.status.containerStatuses[*].containerID}{"\n"}{end}'
