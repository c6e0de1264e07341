title: Go builds
signatures:
  - id: go-link-memory
    rank: cause
    summary: The Go toolchain was killed or could not allocate, almost surely for lack of memory
    cause: Linking a Kubernetes binary takes gigabytes, and the kernel kills the largest process. The log does not show how much there was.
    fix: Confirm with `dmesg | grep -i oom`. Give the machine or container more memory (8 GB for all of Kubernetes) or swap, or build one target at a time with GOFLAGS=-p=1.
    match:
      - "{link|compile|/6l|/6g|/cgo|/asm}{|.exe}: signal: killed"
      - "{/link|/compile}: {cannot allocate memory|fatal error: runtime: out of memory|fatal error: out of memory}"
      - "running {gcc|cc|clang} failed: {signal: killed|fork/exec*cannot allocate memory}"
      - "ld terminated with signal 9"
      - "go build *: signal: killed"
      - "Killed process *({link|compile})"
      - "link: mapping output file failed: cannot allocate memory"
      - "cmd/link/internal/ld.Main"
    needs:
      - "signal: killed"
      - "signal 9"
      - "Killed process"
      - "out of memory"
      - "cannot allocate memory"
  - id: go-version
    rank: cause
    summary: The Go toolchain is too old for this source
    cause: go.mod or the build scripts ask for a newer release.
    fix: Install the version that the line names, and put it first in PATH.
    match:
      - "requires go >="
      - "module requires Go 1"
      - "Kubernetes requires go* or greater"
      - "invalid go version * must match format"
      - "unknown directive: toolchain"
      - "toolchain not available"
  - id: go-module-download
    rank: cause
    summary: Go could not download a module
    cause: The module proxy cannot be reached from the build machine.
    fix: Set GOPROXY or HTTPS_PROXY to one that it can reach, or build with -mod=vendor.
    match:
      - "/@v/*{dial tcp|i/o timeout|Forbidden|TLS handshake timeout|connection reset}"
      - "module lookup disabled by GOPROXY=off"
  - id: go-module-sums
    rank: cause
    summary: go.sum or the vendor folder does not agree with go.mod
    cause: A dependency was changed without the files that record it, or a download differs from its checksum.
    fix: Run `go mod tidy` and `go mod vendor`. After a checksum mismatch, run `go clean -modcache` and check the proxy.
    match:
      - "missing go.sum entry"
      - "inconsistent vendoring"
      - "verifying *: checksum mismatch"
      - "updates to go.mod needed"
  - id: go-c-compiler
    rank: cause
    summary: The build needs a C compiler
    cause: The kubelet and flanneld use cgo.
    fix: Install gcc and the C library's headers.
    match:
      - "C compiler * not found"
      - "exec: {gcc|cc}: executable file not found"
