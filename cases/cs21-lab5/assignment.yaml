# Lab 5 of CS21. docs/built-ins.md lists what each case stands for.
format: 1
title: "CS21 Lab 5: Tic-tac-toe"
folder: cs21/labs/05
# Plain minimax thinks for seconds about its first move.
limits: {seconds: 12}
# With --due, lateness is shown. To charge for it:
# late: {grace_minutes: 15, penalty_per_day: 10, cutoff_days: 3}

parts:
  - name: game
    file: tictactoe.py
    reference: builtin:lab5
    checker: builtin:lab5-referee
    wording: 4
    facts: &facts
      - name: the board
        # With or without outer walls. An empty cell may show as `_` or a dot.
        pattern: |-
          (?x) ^\s* (?: [|│] \s*[_.·]?(\w?)\s* [|│] \s*[_.·]?(\w?)\s* [|│] \s*[_.·]?(\w?)\s* [|│]
                      |         [_.·]?(\w?)\s* [|│] \s*[_.·]?(\w?)\s* [|│] \s*[_.·]?(\w?) ) $
        lines: 3
        may_repeat: true
        # The numbered board and an empty one only explain the game.
        unless: '^(?:\d{9})?$'
      # The referee reads the AI's moves from the fact of this name.
      - name: the AI's move
        may_repeat: true
        pattern: |-
          (?x) ^\W* (?:(?:turn|round|move)\s\d+\W+)?
               (?:the\s)? (?:ai|a\.i|computer|cpu|(?:ro)?bot|opponent|i|o)\b (?:.s)? \W* (?:\w+\s)?
               (?:choo?s|choice|pick|play|move|select|take|took|go|went|put|place|mark) \D*? (-?\d+)
               (?:\s\(.*\))? \W*$
      - name: the rejection of the input
        may_repeat: true
        pattern: |-
          (?x) ^\W* invalid (?:\s[a-z]+)? [:\s]* (-?\d+) \W*$
          | \b(?:invalid|illegal|out\sof\s(?:range|bounds)|(?:bad|wrong)\s(?:input|move|choice))\b
          | (?:not|n.t) \s (?:an?\s)? (?:valid|legal|allowed|free|available)\b
          | \b(?:already|is|s|cell|spot|square|space) \s (?:taken|occupied|used|filled)\b
          | \bcan(?:.?t|not) \s (?:go|move|play)\b | \b(?:pick|choose|try) \s (?:another|a\sdifferent)\b [^?]*$
          | ^\W* (?:please\s)? try\sagain [^?]*$
      - name: the user's win
        may_repeat: true
        pattern: |-
          (?x) (?:^\W*|[!.:,]\s+|congratulations\s+) (?:the\s)?
               (?: (?:you|user|human|player|(?:player\s)?x) (?:\sha(?:s|ve)|.ve)? \s (?:wins?|won|beats?|(?:is|are)\sthe\swinner)
                 | (?:ai|computer|cpu|(?:ro)?bot|i|(?:player\s)?o) (?:\sha(?:s|ve)|.ve)? \s (?:loses?|lost)
                 | winner (?:\sis:?|:) \s (?:the\s)? (?:you|user|human|player|(?:player\s)?x) \W*$ )
      - name: the AI's win
        may_repeat: true
        pattern: |-
          (?x) (?:^\W*|[!.:,]\s+|congratulations\s+) (?:the\s)?
               (?: (?:ai|computer|cpu|(?:ro)?bot|i|(?:player\s)?o) (?:\sha(?:s|ve)|.ve)? \s (?:wins?|won|beats?|(?:is|are)\sthe\swinner)
                 | (?:you|user|human|player|(?:player\s)?x) (?:\sha(?:s|ve)|.ve)? \s (?:loses?|lost)
                 | winner (?:\sis:?|:) \s (?:the\s)? (?:ai|computer|cpu|(?:ro)?bot|i|(?:player\s)?o) \W*$ )
      - name: the draw
        may_repeat: true
        pattern: |-
          (?x) \b(?:it.?s|is|was|in) \s a \s (?:draw|tie)\b | \b(?:you|we)\stied\b
          | (?:^\W*|[!.:,]\s+) (?: (?:a\s)? (?:draw|tie|tie\sgame|cat.?s\sgame|stalemate|(?:there\sis\s)?no\swinner) \W*$
                                 | (?:nobody|no\sone|neither\splayer) \s (?:wins|won) \W*$ )
    # Debug prints.
    asides: &asides
      - '^\W*(?:ai|computer) tri(?:ed|es)\b'
      - '^\W*(?:debug|dbg|trace|test|testing|log)\b'
      - '\w\s*=\s*[^=\s]|\[.*,.*\]|\[\d*\]|\b(?:true|false|none)\W*$'
    # The handout's sample shows the last board twice when the AI wins.
    repeats: &repeats
      - {lines: 5, before: AI wins!}
    deep: {generator: builtin:lab5-seeded-games}
    audit:
      solution: ../../reference/python/lab5/tictactoe.py
      harmless:
        - {line: "print()", reason: Blank lines do not count.}
        - line: "for i in range(0, 9, 3):"
          becomes: ["for i in range(0, 8, 3):"]
          reason: The range holds the same numbers.
        - line: cell = random.randrange(9)
          becomes: [cell = random.randrange(8)]
          reason: In the first draw only, it is still a legal strategy. In the loop it is caught.
        - line: board = [" "] * 9
          becomes: ['board = [" "] * 10']
          reason: A tenth cell is never shown or used.
    cases:
      - step: main and the four functions
        name: functions-defined
        points: 3
        source: {defines: {main: 0, aiTurn: 1, userTurn: 1, displayBoard: 1, isWinner: 2}}
      - name: functions-used
        points: 2
        source: {in: main program, calls: [main, aiTurn, userTurn, displayBoard, isWinner]}

      - step: displayBoard
        name: display-board
        points: 6
        calls: builtin:lab5-display-board
        allow: [any-return]
      - {name: display-board-loop, points: 2, source: {in: displayBoard, contains: {for: 1}}}

      - step: aiTurn
        name: ai-turn
        points: 7
        calls: builtin:lab5-ai-turn
        checker: builtin:lab5-referee
        allow: [more-output, any-return]
        # Taken cells come up first.
        wish: [0, 1, 2, 3, 4, 5, 6, 7, 8]
        hint: aiTurn must be able to choose each of the cells 0 to 8, but only one that is free in the list that it is given.

      - step: userTurn
        name: user-turn
        points: 4
        calls: builtin:lab5-user-turn
        allow: [more-output, any-return]
      - name: user-turn-again
        points: 5
        calls: builtin:lab5-user-turn-again
        allow: [more-output, any-return]
        hint: Keep asking until the number is from 0 to 8 and its cell is free. Check the range first.

      - step: isWinner
        name: is-winner
        points: 9
        calls: builtin:lab5-is-winner
        allow: [more-output]
        hint: Check three rows, three columns and two diagonals, and return False if none is full.
      - {name: is-winner-loops, points: 2, source: {in: isWinner, contains: {for: 2}}}

      # Each script ends with 0 to 8, so that a game with any other AI can finish too.
      - step: The whole game
        name: no-return-values
        calls: builtin:lab5-no-return
        allow: [any-output, any-arguments]
      - {name: user-wins, points: 1, wish: [7, 5, 3, 1], input: [4, 5, 10, -3, 0, 2, 6, 0, 1, 2, 3, 4, 5, 6, 7, 8]}
      - {name: ai-wins, points: 1, wish: [0, 8, 3, 5, 4], input: [2, 6, 1, 7, 0, 1, 2, 3, 4, 5, 6, 7, 8]}
      - {name: draw, points: 1, wish: [2, 7, 5, 6, 0], input: [8, 4, 3, 1, 0, 1, 2, 3, 4, 5, 6, 7, 8]}
      - {name: user-top-row, points: 0.75, wish: [7, 5, 3], input: [0, 1, 2, 0, 1, 2, 3, 4, 5, 6, 7, 8]}
      - {name: user-middle-row, points: 0.75, wish: [1, 7, 0, 6], input: [2, 3, 5, 4, 0, 1, 2, 3, 4, 5, 6, 7, 8]}
      - {name: user-bottom-row, points: 0.75, wish: [1, 4, 5], input: [7, 8, 6, 0, 1, 2, 3, 4, 5, 6, 7, 8]}
      - {name: user-left-column, points: 0.75, wish: [1, 4, 8, 2], input: [3, 0, 5, 6, 0, 1, 2, 3, 4, 5, 6, 7, 8]}
      - {name: user-middle-column, points: 0.75, wish: [0, 2, 6], input: [1, 7, 4, 0, 1, 2, 3, 4, 5, 6, 7, 8]}
      - {name: user-right-column, points: 0.75, wish: [6, 7, 0, 1], input: [8, 3, 2, 5, 0, 1, 2, 3, 4, 5, 6, 7, 8]}
      - {name: user-falling-diagonal, points: 0.75, wish: [6, 2, 3], input: [4, 8, 0, 0, 1, 2, 3, 4, 5, 6, 7, 8]}
      - {name: user-rising-diagonal, points: 0.75, wish: [5, 7, 8, 3], input: [6, 2, 0, 4, 0, 1, 2, 3, 4, 5, 6, 7, 8]}
      - {name: ai-top-row, points: 0.75, wish: [0, 1, 2], input: [6, 3, 0, 1, 2, 3, 4, 5, 6, 7, 8]}
      - {name: ai-middle-row, points: 0.75, wish: [5, 3, 8, 4], input: [2, 7, 6, 0, 1, 2, 3, 4, 5, 6, 7, 8]}
      - {name: ai-bottom-row, points: 0.75, wish: [8, 7, 6], input: [1, 3, 0, 1, 2, 3, 4, 5, 6, 7, 8]}
      - {name: ai-left-column, points: 0.75, wish: [0, 8, 3, 6], input: [7, 5, 1, 0, 1, 2, 3, 4, 5, 6, 7, 8]}
      - {name: ai-middle-column, points: 0.75, wish: [1, 4, 7], input: [0, 8, 0, 1, 2, 3, 4, 5, 6, 7, 8]}
      - {name: ai-right-column, points: 0.75, wish: [4, 2, 8, 5], input: [1, 0, 7, 0, 1, 2, 3, 4, 5, 6, 7, 8]}
      - {name: ai-falling-diagonal, points: 0.75, wish: [4, 8, 0], input: [7, 2, 0, 1, 2, 3, 4, 5, 6, 7, 8]}
      - {name: ai-rising-diagonal, points: 0.75, wish: [6, 3, 4, 2], input: [8, 0, 7, 0, 1, 2, 3, 4, 5, 6, 7, 8]}
      - {name: ninth-move-win, points: 1, wish: [2, 5, 7, 6, 8], hint: A win on the ninth move is a win and not a draw., input: [1, 0, 4, 3, 0, 1, 2, 3, 4, 5, 6, 7, 8]}
      - {name: near-lines-ai, points: 1, wish: [4, 2, 3, 0, 7], input: [8, 6, 5, 1, 0, 1, 2, 3, 4, 5, 6, 7, 8]}
      - {name: near-lines-user, points: 1, wish: [2, 1, 8, 3, 4], input: [7, 5, 6, 0, 0, 1, 2, 3, 4, 5, 6, 7, 8]}
      - {name: out-of-range, points: 1, wish: [4, 1, 7], input: [-1, 9, 0, -9, 100, 8, 0, 1, 2, 3, 4, 5, 6, 7, 8]}
      - {name: taken, points: 1, wish: [4, 1, 6, 5], input: [4, 0, 0, 1, 7, 7, 6, 0, 2, 3, 0, 1, 2, 3, 4, 5, 6, 7, 8]}
      - {name: illegal-in-a-row, points: 1, wish: [0, 4, 2, 7, 5], input: [0, 9, 0, -1, 0, 9, 8, 8, 4, 10, 6, 6, 2, -2, 1, 9, 7, 3, 0, 1, 2, 3, 4, 5, 6, 7, 8]}
      - {name: ai-draws-taken-cells, points: 2, wish: [4, 4, 0, 8, 0, 8, 2, 4, 5, 1, 3], hint: The AI has to draw again for as long as its cell is taken., input: [0, 2, 7, 0, 1, 2, 3, 4, 5, 6, 7, 8]}
      - {name: last-free-0, points: 0.5, wish: [2, 7, 4, 5, 0], input: [1, 8, 6, 3, 0, 1, 2, 3, 4, 5, 6, 7, 8]}
      - {name: last-free-1, points: 0.5, wish: [8, 3, 0, 2, 1], input: [7, 4, 6, 5, 0, 1, 2, 3, 4, 5, 6, 7, 8]}
      - {name: last-free-2, points: 0.5, wish: [8, 3, 7, 0, 2], input: [1, 4, 6, 5, 0, 1, 2, 3, 4, 5, 6, 7, 8]}
      - {name: last-free-3, points: 0.5, wish: [0, 7, 8, 2, 3], input: [5, 6, 4, 1, 0, 1, 2, 3, 4, 5, 6, 7, 8]}
      - {name: last-free-4, points: 0.5, wish: [1, 3, 8, 7, 4], input: [0, 2, 5, 6, 0, 1, 2, 3, 4, 5, 6, 7, 8]}
      - {name: last-free-5, points: 0.5, wish: [0, 7, 3, 2, 5], input: [1, 4, 6, 8, 0, 1, 2, 3, 4, 5, 6, 7, 8]}
      - {name: last-free-6, points: 0.5, wish: [2, 7, 5, 0, 6], input: [1, 8, 4, 3, 0, 1, 2, 3, 4, 5, 6, 7, 8]}
      - {name: last-free-7, points: 0.5, wish: [4, 8, 3, 1, 7], input: [0, 5, 6, 2, 0, 1, 2, 3, 4, 5, 6, 7, 8]}
      - {name: last-free-8, points: 0.5, wish: [4, 2, 1, 3, 8], input: [7, 5, 6, 0, 0, 1, 2, 3, 4, 5, 6, 7, 8]}
      # Not steered. Against an AI that takes the first free cell, they reach each ending.
      - {name: seeded-1, points: 0.5, seed: 1, input: [6, 2, 4, 0, 1, 2, 3, 4, 5, 6, 7, 8]}
      - {name: seeded-2, points: 0.5, seed: 2, input: [1, 8, 4, 7, 0, 1, 2, 3, 4, 5, 6, 7, 8]}
      - {name: seeded-3, points: 0.5, seed: 3, input: [1, 4, 8, 6, 0, 1, 2, 3, 4, 5, 6, 7, 8]}
      - {name: seeded-4, points: 0.5, seed: 4, input: [3, 2, 6, 8, 0, 1, 2, 3, 4, 5, 6, 7, 8]}
      - {name: seeded-5, points: 0.5, seed: 5, input: [4, 2, 5, 0, 1, 2, 3, 4, 5, 6, 7, 8]}
      - {name: seeded-6, points: 0.5, seed: 6, input: [4, 5, 0, 1, 2, 3, 4, 5, 6, 7, 8]}
      - {name: seeded-7, points: 0.5, seed: 7, input: [1, 5, 8, 6, 0, 1, 2, 3, 4, 5, 6, 7, 8]}

      - step: Comments
        name: header-comment
        source: {comments: [dated-header]}
      - {name: function-comments, source: {comments: [functions]}}

  - name: questionnaire
    file: QUESTIONS-05.txt
    cases:
      # To require that it was filled in, put its template here and add `differs_from: FILE`.
      - {step: The questionnaire, name: handed-in, points: 2, exists: true}

  - name: by-hand
    cases:
      - {step: The stack diagram, name: stack-diagram, points: 12, manual: "The stack diagram, handed in on paper."}
      - step: Style
        name: style
        points: 8
        manual: >-
          The student's name at the top; meaningful names; comments that give each function's
          purpose, parameters and return value; a welcome that uses displayBoard.

  - name: smarttic
    file: smarttic.py
    bonus: true
    checker: builtin:lab5-referee
    wording: 0
    facts: *facts
    asides: *asides
    repeats: *repeats
    cases:
      # Typing the cells in a random order makes a random opponent, who beats a random AI in 28.8%
      # of games.
      - step: smarttic.py
        name: better-than-chance
        points: 5
        input: [0, 1, 2, 3, 4, 5, 6, 7, 8]
        rate: {fact: the user's win, at_most: 24, runs: 3000, shuffle_input: true}

  - name: megatic
    file: megatic.py
    bonus: true
    cases:
      - {step: megatic.py, name: any-size, points: 5, manual: The game works on a square board of any size.}
