#!/bin/sh
# For a few containers of the namespace $1 that have failed: their pod's name, and each of the last lines of their log.
kube get pods --namespace="$1" --output="go-template={{range \$pod := .items}}$(
    for list in initContainerStatuses containerStatuses; do
        # shellcheck disable=SC2016 # a template's variable
        printf '{{range .status.%s}}{{if not .ready}}{{if or .lastState .state.terminated}}{{$pod.metadata.name}} {{.name}}{{"\\n"}}{{end}}{{end}}{{end}}' "$list"
    done
){{end}}" | head -n 6 | while read -r pod container; do
    kube logs --namespace="$1" "$pod" --container="$container" --tail=3 --limit-bytes=1500 2>/dev/null | sed "s/^/$pod /"
done
