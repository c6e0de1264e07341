title: Flags
checks:
  - id: component-flag
    summary: A daemon would refuse a flag, or a flag would harm the cluster
    cause: >-
      A flag, feature gate or admission plugin in one of the *_extra_args variables is misspelt, was removed or is not
      yet there in this version, has a value that the daemon refuses, lacks a companion, or contradicts what provision
      manages. Most come from guides for older releases, such as --insecure-port. The binary that would be installed is
      asked to parse its flags without starting, and rules cover what it checks only later. It is a warning for a flag
      that turns authentication or authorisation off, and for --endpoint-reconciler-type=none. It is unknown where the
      binary cannot be run, and only the rules were applied.
    fix: Correct or remove the flag at the inventory line that the finding gives, or set the variable that it names.
