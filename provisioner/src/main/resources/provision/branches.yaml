# What upstream says of each minor version, by the names in releases.yaml. The sources are kubernetes.io/releases,
# etcd's upgrade guides and blog, and RELEASES.md and the advisories of containerd and runc.
#
#   stepwise  an upgrade goes only to the next minor version, or to one that `to` lists
#   ends      its end of life; the last day of the month where upstream names only a month
#   safe      the lowest patch without `flaw`
#   leaves    the lowest patch from which an upgrade may leave the branch
kubernetes:
  stepwise: true
  branches:
    "1.30": {ends: "2025-07-15"}
    "1.31": {ends: "2025-11-11"}
    "1.32": {ends: "2026-02-28"}
    "1.33": {ends: "2026-06-28"}
    "1.34": {ends: "2026-10-27"}
    "1.35": {ends: "2027-02-28"}
    "1.36": {ends: "2027-06-28"}
    "1.37": {ends: "2027-10-28"}
etcd:
  stepwise: true
  branches:
    "3.4": {ends: "2026-06-01"}
    "3.5":
      ends: "2027-07-08"
      safe: "3.5.26"
      flaw: changes of membership are not stored in full, so a promoted member can turn learner again, and a removed one return
      leaves: "3.5.32"
    "3.6": {leaves: "3.6.11"}
    "3.7": {}
containerd:
  stepwise: true
  branches:
    "1.6": {ends: "2025-08-23"}
    "1.7":
      ends: "2026-09-30"
      safe: "1.7.33"
      flaw: &label an image's label can run commands on the host (CVE-2026-53488)
      to: ["2.0", "2.3"]
    "2.0": {ends: "2027-03-31", safe: "2.0.10", flaw: *label}
    "2.1": {ends: "2026-07-03", safe: "2.1.9", flaw: *label}
    "2.2": {ends: "2026-11-06", safe: "2.2.5", flaw: *label}
    "2.3": {ends: "2028-04-30", safe: "2.3.2", flaw: *label}
# A branch of runc ends when the third one after it is released.
runc:
  branches:
    "1.1": {ends: "2025-11-27"}
    "1.2":
      ends: "2026-06-19"
      safe: "1.2.8"
      flaw: &escape a container can escape to the host (CVE-2025-31133, CVE-2025-52565, CVE-2025-52881)
    "1.3": {ends: "2026-11-27", safe: "1.3.3", flaw: *escape}
    "1.4": {}
    "1.5": {}
# Cilium's upgrade guide tests only consecutive minor versions. For a step, Helm takes the newest patch.
cilium:
  stepwise: true
  branches: {}
