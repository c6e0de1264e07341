title: Building from Go source
checks:
  - id: go-link-memory
    summary: The machine that builds has too little memory, or a build ran out of it
    cause: >-
      The kernel kills a large link when the machine or a cgroup has no more, and Go says only "signal: killed". As `info`, it means that fewer packages are compiled at a time.
    fix: Raise the limit that the finding names, add memory, or put a larger host in the group build.
    unwaivable: once the build has failed
  - id: go-missing
    summary: The machine that builds has no Go
    cause: There is no go command on the PATH or in /usr/local/go/bin. provision installs none.
    fix: Install Go there, or name its folder as build.env.PATH.
    unwaivable: always
  - id: go-version
    summary: Go is older than the source asks for
    cause: The go line of go.mod names a newer release.
    fix: Install that release, or set GOTOOLCHAIN to auto under build.env.
    unwaivable: once the build has failed
  - id: go-c-compiler
    summary: The program needs cgo, and there is no C compiler for its architecture
    cause: runc, and flanneld on amd64, contain C.
    fix: Install gcc or a cross compiler, name one as build.env.CC, or build on a host of that architecture.
  - id: go-module-download
    summary: Go cannot get a module
    cause: The module or version does not exist, or the module proxy refuses it or cannot be reached.
    fix: Read Go's words in the finding. Set GOPROXY or HTTPS_PROXY under build.env, or build a vendored checkout.
    unwaivable: once the build has failed
  - id: build-disk
    summary: The machine that builds has too little disk
    cause: Modules and compiled packages take up to several gigabytes, in /var/tmp on a build host.
    fix: Free some space, or build elsewhere.
    unwaivable: once the build has failed
  - id: build-source
    summary: The checkout cannot be built from
    cause: It is missing, unreadable or no Go module; it changed during the build; or it is Kubernetes without a version.
    fix: Correct build.dir, or set build.version.
    unwaivable: always
  - id: build-failed
    summary: The source does not compile
    cause: Go's own words are in the finding.
    fix: Fix the source, or build.package.
    unwaivable: always
  - id: build-transfer
    summary: The source or the binary could not be moved
    cause: A disk is full or read-only, the build host lacks tar or gzip, or the binary arrived with another checksum.
    fix: Fix what the finding names, and run again.
    unwaivable: always
  - id: build-cached
    summary: An earlier build is used, because nothing can be built now
    cause: The source is unchanged, and the build host is away or Go is gone.
    fix: Nothing, until the source changes.
  - id: build-pending
    summary: A binary has yet to be built
    cause: Preflight and dry runs build nothing, so its version and flags cannot be checked yet.
    fix: Nothing. To have it checked before `up`, run `build`.
  - id: build-hosts
    summary: The group build has several hosts
    cause: Only the first one builds.
    fix: Keep the one with the most memory.
