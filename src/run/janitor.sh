# Cleans up after a grader that was killed. Each line of input lists the process groups that are
# running, and the input ends when the grader does. $1 is the folder of scratch copies.
while read -r line; do groups=$line; done
for group in $groups; do kill -9 "-$group"; done
for attempt in 1 2 3; do
  [ -d "$1" ] || break
  chmod -R u+rwx "$1"
  rm -rf "$1" || sleep "$attempt"
done
