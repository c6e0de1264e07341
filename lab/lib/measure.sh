# shellcheck shell=bash
# Timing commands, and the table of their medians.

work=$(mktemp -d)
mkdir "$work/times"

note() { echo "${*:2}" >>"$work/times/$1"; }

# timed NAME COMMAND...: notes the command's seconds and its peak memory. A failure ends the benchmark.
timed() {
  local began=${EPOCHREALTIME//[!0-9]/} micros
  if ! /usr/bin/time --format %M --output "$work/memory" "${@:2}" >"$work/output" 2>&1; then
    tail -n 40 "$work/output" >&2
    die "this failed: ${*:2}"
  fi
  micros=$((${EPOCHREALTIME//[!0-9]/} - began))
  note "$1" "$((micros / 1000000)).$(printf %06d $((micros % 1000000)))" "$(tail -n 1 "$work/memory")"
}

# Prints the median, the least and the most of a name's seconds, their count, and the most memory in MB.
summary() {
  LC_ALL=C sort -n "$work/times/$1" | LC_ALL=C awk '{ s[NR] = $1; if ($2 > kib) kib = $2 }
    END { print (s[int((NR + 1) / 2)] + s[int(NR / 2) + 1]) / 2, s[1], s[NR], NR, kib * 1024 / 1e6 }'
}

# row WORK NAME [BASELINE BASELINE_NAME]: adds a line to the table, if the work was measured.
row() {
  [ -e "$work/times/$2" ] || return 0
  echo "$(summary "$2") ${4:+$(summary "$4")}" | LC_ALL=C awk -v work="$1" -v baseline="${3-}" '{
    printf "%-27s %4d %7.2f %13s %6s", work, $4, $1, sprintf("%.2f-%.2f", $2, $3), $5 ? int($5) : ""
    if (baseline != "") printf "  %-25s %7.2f %6.2f", baseline, $6, $6 / $1
    print ""
  }' >>"$work/rows"
}

print_rows() {
  printf '%-27s %4s %7s %13s %6s  %-25s %7s %6s\n' work runs seconds range MB baseline seconds ratio
  cat "$work/rows"
  echo "Seconds are medians. The ratio is the baseline's time over ours. MB is the controller's peak memory."
}
