#!/bin/sh
# kube-router leaves its rules when it ends, and they would go on denying what the last policies denied.
drop_rules '^KUBE-(ROUTER|NWPLCY|POD-FW)-' "$POLICY_COMMENT"
drop_sets "$POLICY_SETS"
