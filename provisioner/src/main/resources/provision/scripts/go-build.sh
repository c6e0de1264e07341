#!/bin/sh
# Builds $1/out, where $1 is the scratch folder. The source is the folder $2 or, if that is empty, the module $3
# (path@version). $4 lists the packages to try. The rest are arguments for `go build`.
set -e
scratch=$1 source=$2 module=$3 packages=$4
shift 4
echo $$ >"$scratch/busy"
rm -f "$scratch/out"
export GOTMPDIR="$scratch" TMPDIR="$scratch"
# If memory runs out, the kernel should pick the build, and not an etcd beside it.
(echo 1000 >/proc/self/oom_score_adj) 2>/dev/null && echo 1000 >/proc/self/oom_score_adj

# `go install` refuses a module with replace directives, so it is built as the main module, like a checkout.
unpack_module() {
    source=$scratch/module
    rm -rf "$source"
    cd "$scratch"
    GOFLAGS='' go mod download "$module"
    cp -R "$(GOFLAGS='' go list -m -f '{{.Dir}}' "$module")" "$source"
    chmod -R u+w "$source"
    cd "$source"
    rm -rf go.work go.work.sum vendor
    [ -e go.mod ] || go mod init "${module%@*}"
    # A module's archive leaves out the modules nested in it, so their published versions stand in.
    sed -n 's#^\(replace\)\{0,1\}[[:space:]]*\([^ ]*\) => \(\.[^ ]*\).*#\2 \3#p' go.mod | while read -r path folder; do
        case $folder in
        ./staging/src/k8s.io/*) go mod edit "-replace=$path=$path@v0.${module#*@v1.}" ;;
        *) go mod edit "-dropreplace=$path" ;;
        esac
    done
}

if [ -z "$source" ]; then
    unpack_module
    set -- -mod=mod "$@"
fi
cd "$source"
# A workspace above the checkout is no input that the cache knows of.
[ -e go.work ] || export GOWORK=off
for package in $packages; do
    # From inside its folder, since it may belong to a nested module, as etcd's server does.
    case $package in .*) [ ! -d "$package" ] || { cd "$package" && package=. && break; } ;; esac
done
exec nice go build -o "$scratch/out" "$@" "$package"
