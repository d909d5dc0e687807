# Every key is described in docs/reference.md, and to editors by this line:
# yaml-language-server: $schema=assignment.schema.json
format: 1
title: <title>

# limits: {seconds: 2, memory_mb: 512}
# late: {grace_minutes: 15, penalty_per_day: 10, cutoff_days: 3}

parts:
  - name: <part>
    # What students hand in. It may hold * or {student}.
    file: <file>
<commands>    # After a change to it or to the cases, run `rubricate golden` on this folder.
    reference: <reference>
    # `lines` ignores trailing space and blank lines; the others are `exact` and `tokens`.
    match: lines

    # Name the lines that carry behaviour, and a typo elsewhere costs points once, not in every case.
    # facts:
    #   - {name: the total, pattern: 'total\D*(-?\d+)'}

    # Each case is worth 1 point unless it has `points`.
    cases:
<cases>
      # - name: another
      #   input: [40, 2]      # typed line by line
      #   hidden: true        # students learn the verdict only
      # - name: a-function
      #   call: add(2, 3)
      # - name: style
      #   manual: Are the names meaningful?
      #   points: 2
