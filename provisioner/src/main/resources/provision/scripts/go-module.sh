#!/bin/sh
# Prints the Go version that the module $1 (path@version) asks for. Leaves nothing behind.
work=$(mktemp -d "${TMPDIR:-/tmp}/provision-module.XXXXXX") || exit
trap 'chmod -R u+w "$work"; rm -rf "$work"' EXIT
trap 'exit 143' TERM HUP
cd "$work" || exit
# A module that is already downloaded needs no network.
have=$(go env GOMODCACHE)/cache/download
GOPROXY="file://$have,$(go env GOPROXY)" GOMODCACHE=$work/modules GOPATH=$work/path GOCACHE=$work/cache GOFLAGS='' \
    go list -m -f '{{.GoVersion}}' "$1"
