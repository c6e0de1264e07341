#!/bin/sh
# The file $2 as the service $1 was last found healthy with it, in base64; as it is now, where no copy was kept.
for file in "$RECORDS/running/$1$2" "$RECORDS/previous/$1/files$2" "$2"; do
    [ ! -f "$file" ] || exec base64 -- "$file"
done
exit 66
