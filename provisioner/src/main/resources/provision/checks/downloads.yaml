title: Downloads
checks:
  - id: architecture-assumed
    summary: fetch or bundle could not ask a host for its architecture, and took amd64
    cause: The host is down, or cannot be logged in to from this machine.
    fix: Name the architectures with --arch, which connects to no host.
  - id: image-moved
    summary: An image's tag no longer leads to what the cluster first got
    cause: The publisher rebuilt the image under the same tag, as Docker Hub's official images are, or someone replaced it in the registry or the mirror.
    fix: Give the digest that you want in download_checksums.
    unwaivable: always
  - id: download-unreachable
    summary: A server that has releases or images cannot be reached from your machine
    cause: Your machine has no way out but a proxy, its DNS fails, or a mirror is down.
    fix: Set HTTPS_PROXY, name a mirror in download_mirrors, or bring a bundle as artifacts_dir.
    unwaivable: always
  - id: download-proxy
    summary: Your machine's proxy cannot be used
    cause: The proxy is down, wants a login, does not allow the server, or is not an http:// proxy.
    fix: Correct HTTPS_PROXY or HTTP_PROXY, or list the server in NO_PROXY.
    unwaivable: always
  - id: download-certificate
    summary: A server's certificate is not trusted
    cause: A proxy or a mirror has a CA of its own, the clock is wrong, or the server speaks plain HTTP.
    fix: Set SSL_CERT_FILE to the CA's PEM file.
    unwaivable: always
  - id: download-failed
    summary: A download kept failing
    cause: The connection broke or went silent, the server failed or limits requests, or its redirects lead nowhere.
    fix: Run the command again, which goes on from what has arrived, or name a mirror.
    unwaivable: always
  - id: download-not-found
    summary: A server does not have a file or an image
    cause: The version does not exist, or the mirror lacks it.
    fix: Correct the version or the URL, or copy the file to the mirror.
    unwaivable: always
  - id: download-denied
    summary: A server refuses a download
    cause: The mirror wants a login. Registries also answer so for an image that does not exist.
    fix: Put the login in the mirror's URL, or correct the prefix.
    unwaivable: always
  - id: download-checksum
    summary: A download does not have the right checksum
    cause: The mirror's copy is damaged or was rebuilt, or something on the way altered it. Nothing of it is kept.
    fix: Replace the mirror's copy. For a file that was rebuilt on purpose, give its sum in download_checksums.
    unwaivable: always
  - id: download-unverifiable
    summary: No checksum is known for a download
    cause: The version is not pinned and the server has no checksum file, or an entry of artifacts has no sha256.
    fix: Give the sum in the entry or in download_checksums, or copy upstream's checksum file to the mirror.
    unwaivable: always
  - id: download-content
    summary: A download is not what is needed
    cause: The archive lacks the binary, the image is for another architecture, or the server is no registry.
    fix: Correct the version, the URL or the mirror.
    unwaivable: always
  - id: cache-unwritable
    summary: Downloads cannot be kept on your machine
    cause: The disk is full, or the cache folder belongs to another user.
    fix: Make room, or set XDG_CACHE_HOME to another folder.
    unwaivable: always
  - id: version-incomplete
    summary: A version has two numbers, and provision knows no patch release of it
    cause: The release is newer than this provision.
    fix: Give all three numbers.
    unwaivable: always
