format: 1
title: Guess the number

parts:
  - name: guess
    file: guess.py
    reference: solution/guess.py
    facts:
      - {name: the hint to go up, pattern: 'too low|higher'}
      - {name: the hint to go down, pattern: 'too high|lower'}
      - {name: the number of guesses, pattern: '(\d+) (?:guess|tr[iy])'}
    audit:
      harmless:
        - line: "if guess < secret:"
          becomes: ["if guess <= secret:"]
          reason: The two are never equal inside the loop.
        - line: secret = random.randint(1, 100)
          reason: A wish that cannot be granted leaves its case to a person.
    cases:
      # `wish` steers `random`, so that the secret is known.
      - {name: sample, input: [50, 80, 73], wish: [73], points: 3}
      - {name: first-try, input: [42], wish: [42], points: 2, hint: The first guess counts too.}
      - {name: lowest, input: [2, 1], wish: [1], points: 2}
      - {name: highest, input: [99, 98, 100], wish: [100], points: 2, hidden: true}
