#!/bin/sh
# Gives the node the files that it had before its turn.
# uses: keep-library
changing
put_back "$ROLLOUT"
[ ! -f "$ROLLOUT/created" ] || while IFS= read -r file; do remove_file "$file"; done <"$ROLLOUT/created"
