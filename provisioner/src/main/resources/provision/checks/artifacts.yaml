title: Files on the controller
checks:
  - id: artifact-unreadable
    summary: A binary or image archive cannot be read
    cause: The path is wrong, or the user who runs provision may not read the file.
    fix: Correct the path in the inventory, or the file's permissions.
    tested: recorded
  - id: image-archive-invalid
    summary: A file is not a complete image archive
    cause: >-
      A copy was cut short, the file is a container's file system from "docker export", or it is compressed with
      something other than gzip.
    fix: Copy it again, or make it anew with "docker save NAME:TAG" or "ctr images export".
    tested: recorded
  - id: image-archive-unnamed
    summary: An image archive gives its image no name
    cause: The image was saved by its id, or as an OCI layout with only a tag. No pod could refer to it.
    fix: Save the image by its repository and tag.
    tested: recorded
