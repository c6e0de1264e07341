title: Flags
checks:
  - id: component-flag
    summary: A daemon would refuse a flag, or a flag would harm the cluster
    cause: In a *_extra_args variable, a flag, feature gate or admission plugin is misspelt, is not in this version, has a bad value, lacks a companion, or contradicts what provision manages. It is a warning for a flag that turns authentication or authorisation off, and for --endpoint-reconciler-type=none; and unknown where the binary cannot be run to ask it.
    fix: Correct or remove the flag at the inventory line that the finding gives, or set the variable that it names.
