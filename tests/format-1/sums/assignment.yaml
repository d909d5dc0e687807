format: 1
title: Sums
late: {grace_minutes: 15, penalty_per_day: 10, cutoff_days: 3}
parts:
  - name: sums
    file: sums.py
    reference: solution.py
    wording: 1
    facts: [{name: the sum, pattern: 'sum\D*?(-?\d+)'}]
    cases:
      - {step: The dialogue, name: small, input: [2, 3], hint: Add them.}
      - {name: secret, input: [40, 2], hidden: true, points: 2}
      - {files: data/*.in}
      - {step: The function, name: add, call: "add(2, 3)"}
      - {name: defined, source: {defines: {add: 2}}}
      - {name: style, points: 3, manual: Are the names meaningful?}
