format: 1
title: The greatest and the mean

parts:
  - name: stats
    file: stats.c
    build: gcc -O2 -o stats stats.c
    run: ./stats
    reference: solution/stats.c
    match: tokens
    float_tolerance: 0.001
    cases:
      - files: data/sample/*.in
      - {files: data/secret/*.in, hidden: true, points: 2}
