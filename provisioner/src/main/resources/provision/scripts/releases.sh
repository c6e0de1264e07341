#!/bin/sh
# Which releases the host has: its receipts, the images that we imported, the goals of an unfinished upgrade, and for each
# NAME PATH QUESTION among the arguments the program's sum and, unless a receipt has that sum, what it says of its version.
[ ! -e "$RECORDS/receipts" ] || sed 's/^/receipt /' "$RECORDS/receipts" || exit
[ ! -e "$RECORDS/manifest" ] || sed -n '/^image /p' "$RECORDS/manifest" || exit
[ ! -e "$RECORDS/upgrading" ] || sed -n '/^goal /p' "$RECORDS/upgrading" || exit
while [ $# -ge 3 ]; do
    if [ -f "$2" ] && owns_file "$2"; then
        sum=$(digest "$2") || exit
        echo "sum $1 $sum"
        if ! grep -qs " $sum\$" "$RECORDS/receipts"; then
            echo "says $1 $(timeout 10 "$2" "$3" 2>&1 </dev/null | head -n 2 | tr '\n' ' ')"
        fi
    fi
    shift 3
done
