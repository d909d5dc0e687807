#!/bin/sh
# Gradescope runs this once, when it builds the image.
set -eu
source=$(dirname "$0")
missing=
for need in $(cat "$source/needs"); do
  # Each is `command:package`.
  PATH=/usr/local/bin:/usr/bin:/bin command -v "${need%:*}" >/dev/null || missing="$missing ${need#*:}"
done
if [ -n "$missing" ]; then
  apt-get update
  DEBIAN_FRONTEND=noninteractive apt-get install -y $missing || echo "Could not install all of:$missing" >&2
fi
chmod +x "$source/rubricate"
"$source/rubricate" --version
