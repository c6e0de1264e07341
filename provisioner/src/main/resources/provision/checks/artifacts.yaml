title: Files on your machine
checks:
  - id: artifact-unreadable
    summary: A binary or image archive cannot be read
    cause: The path is wrong, or you may not read the file.
    fix: Correct the path in the inventory, or the file's permissions.
    unwaivable: always
  - id: image-archive-invalid
    summary: A file is not a complete image archive
    cause: >-
      A copy was cut short, the file is a container's file system from "docker export", or it is compressed with
      something other than gzip.
    fix: Copy it again, or make it anew with "docker save NAME:TAG" or "ctr images export".
    unwaivable: always
  - id: image-archive-unnamed
    summary: An image archive gives its image no name
    cause: The image was saved by its id, or as an OCI layout with only a tag. No pod could refer to it.
    fix: Save the image by its repository and tag.
    unwaivable: always
  - id: binary-checksum
    summary: A binary or image archive does not have the checksum that is given for it
    cause: A download was cut short or altered, or the file was replaced and its sum was not.
    fix: Fetch it again, or correct the sum in the artifacts variable or the checksum file.
  - id: binary-format
    summary: A file is not a Linux program
    cause: It is an error page, an archive, a build for another system, or only part of a download.
    fix: Download or unpack the Linux build again.
  - id: binary-arch
    summary: A binary is built for another architecture than the host's
    cause: It was downloaded for your machine, or the hosts are of mixed architectures.
    fix: Put each architecture's builds in linux-amd64/ or linux-arm64/ of artifacts_dir.
  - id: image-arch
    summary: An image is built for another architecture than the host's
    cause: Docker pulls the image for the machine that it runs on.
    fix: Pull it with --platform, and save it again.
  - id: binary-glibc
    summary: A binary needs a newer glibc than the host has
    cause: It was built on, or packaged for, a newer distribution.
    fix: Use a static build, or one for the host's distribution.
  - id: binary-library
    summary: A binary needs a library or loader that the host lacks, or a newer release of one
    cause: It is linked dynamically, most often runc against libseccomp.
    fix: Use a static build, or install or update the library.
  - id: binary-unusable
    summary: An installed binary does not start on the host
    cause: The loader, the processor or a security policy refuses it, for a reason that its headers do not show.
    fix: Fix what the host's message names.
  - id: binary-version
    summary: A binary is not of the version that the inventory asks for
    cause: kube_version, etcd_version, containerd_version or flannel_version differs from the files on your machine.
    fix: Change the files or the variable. A version without its third number takes any patch release.
  - id: version-skew
    summary: A component is too new or too old for the apiserver
    cause: The components come from releases that Kubernetes' skew policy does not allow together.
    fix: Take all components from one release.
  - id: version-end-of-life
    summary: Upstream makes no more fixes for a version of Kubernetes, etcd, containerd or runc
    cause: Updating provision never changes a cluster's versions.
    fix: Run `upgrade`. Where the inventory gives the version, change that first.
  - id: version-unsafe
    summary: A version has a known critical hole, or a flaw that can damage the cluster
    cause: It is below the lowest safe patch of its minor version.
    fix: Run `upgrade`. Where the inventory gives the version, change that first.
  - id: version-unsupported
    summary: A component's version is outside the supported range
    cause: An older one is refused, and a newer Kubernetes is a warning.
    fix: Use a release that docs/upgrade.md lists.
    unwaivable: for a release that is downloaded
  - id: crictl-missing
    summary: The nodes are not given crictl
    cause: It could not be downloaded, or the bundle lacks it. The cluster does not need it.
    fix: Add it to the mirror or the bundle, and run `up`.
