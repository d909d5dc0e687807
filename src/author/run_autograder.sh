#!/bin/sh
# Gradescope runs this for each submission, as root.
root=$(cd "$(dirname "$0")" && pwd)
[ -d "$root/source" ] || root=$(dirname "$root")
mkdir -p "$root/results"
# The submission runs as another user, who can neither read the answers nor write the results.
chmod 700 "$root/source" "$root/results"
chmod +x "$root/source/rubricate"
# This stands if the grader does not finish. It has no score, so that no zero is recorded.
echo '{"output_format": "text", "output": "The autograder did not finish, so this is not a grade. Please tell your instructor."}' \
  >"$root/results/results.json"
exec "$root/source/rubricate" gradescope "$root"
