title: Archives and bundles
checks:
  - id: archive-format
    summary: A file is not an archive that can be unpacked
    cause: It is an error page, a bare program, or packed as something other than tar, tar.gz, tar.xz, tar.zst or zip.
    fix: Correct its URL or path.
    unwaivable: always
  - id: archive-truncated
    summary: An archive is cut short
    cause: A copy or download stopped early, here or on the way to a mirror.
    fix: Copy or download it again.
    unwaivable: always
  - id: archive-damaged
    summary: An archive fails its own checksums, or lacks the target of a link
    cause: Its bytes changed after it was made, or it was packed wrongly.
    fix: Copy or download it again.
    unwaivable: always
  - id: archive-escapes
    summary: An archive has an entry that leaves its folder
    cause: An entry has an absolute path, climbs out with "..", or is reached through a link that does.
    fix: Take the publisher's own file, or pack it again with relative paths.
    unwaivable: always
  - id: archive-too-large
    summary: An archive unpacks to more than it may
    cause: An entry is longer than the archive states, or the whole passes the limit, which is 4 GiB for a release.
    fix: Check that it is the file you meant. If so, unpack it yourself and name the result by its path.
    unwaivable: always
  - id: archive-unwritable
    summary: An archive cannot be unpacked on your machine
    cause: The cache's disk is full or read-only, or belongs to another user.
    fix: Make room, or set XDG_CACHE_HOME to another folder.
    unwaivable: always
  - id: bundle-written
    summary: A bundle was written
    cause: The finding gives its size and sha256, to compare after copying it.
    fix: Nothing. Name the file as artifacts_dir on the machine that reaches the hosts.
  - id: bundle-unwritable
    summary: A bundle cannot be written
    cause: Its folder is missing, full or read-only, another kind of file has its name, or a source changed meanwhile.
    fix: Name another place. An earlier bundle of that name is left as it was.
    unwaivable: always
  - id: bundle-format
    summary: The file in artifacts_dir is no bundle, or one of a newer format
    cause: It is some other file, such as a release archive, or a newer provision made it.
    fix: Update provision, or make the bundle with this release.
    unwaivable: always
  - id: bundle-damaged
    summary: A bundle is cut short, or its files do not match its manifest
    cause: A copy stopped early, or the file was changed after it was made.
    fix: Copy it again and compare its sha256, or make it anew.
    unwaivable: always
  - id: bundle-lacks
    summary: A bundle lacks something that the inventory needs
    cause: It was made for another architecture, version, network plugin, artifacts entry or list of preloaded images.
    fix: Make it again from this inventory, with --arch for every architecture among the hosts.
    unwaivable: always
