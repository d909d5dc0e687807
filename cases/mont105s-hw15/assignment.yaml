# Homework 15 of MONT 105S. docs/built-ins.md lists what each case stands for.
format: 1
title: "MONT 105S Homework 15: Tic Tac Toe"
python: [3, 2]
limits: {seconds: 2}
# With --due, lateness is shown. To charge for it:
# late: {grace_minutes: 15, penalty_per_day: 10, cutoff_days: 3}

parts:
  - name: part1
    file: "{student}_TicTacToe1.py"
    reference: builtin:hw15-part1
    wording: 2.5
    facts:
      - &range
        name: the message about the range
        pattern: |-
          (?x) ^.*? (?: \b(?:must|should|ha(?:s|ve)\sto|need|only|not|please)\b .* \b0\s?(?:and|to|-|through)\s?8\b (?:[.!]|$)
                      | out\sof\s(?:range|bounds) | off\sthe\sboard )
      - &taken
        name: the message about a taken square
        pattern: '^.*?\b(?:already|(?:is|s|square|spot|space|position) (?:taken|occupied)|(?:not|isn.t) (?:empty|free|available))\b'
      - &illegal
        name: the rejection of the move
        may_repeat: true
        pattern: '(?:not|n.t) (?:an? )?(?:legal|valid|allowed)|\b(?:illegal|invalid|can(?:.?t|not) (?:go|move))\b|^(?:please )?try again[.!]*$'
      # Python 2 prints `print("Player", 1, "wins!")` as a tuple, with quotes and commas.
      - &player1
        name: the win of player 1
        may_repeat: true
        pattern: |-
          (?x) (?: \bplayer [\s\#',]* (?:1|one|x) (?:\s*\(x\))? | (?:^\W*|[!.:,]\s+) (?:x|p1) )
               (?:,?\syou)? [\s',]* (?:has\s)? (?:wins?|won|beats|is\sthe\swinner)\b
          | \bwinner (?:\sis:?|:) \s (?:player\s*)? (?:1|one)\b | ^congrat\w*\W+player\s(?:1|one)\W*$
      - &player2
        name: the win of player 2
        may_repeat: true
        pattern: |-
          (?x) (?: \bplayer [\s\#',]* (?:2|two|o) (?:\s*\(o\))? | (?:^\W*|[!.:,]\s+) (?:o|p2) )
               (?:,?\syou)? [\s',]* (?:has\s)? (?:wins?|won|beats|is\sthe\swinner)\b
          | \bwinner (?:\sis:?|:) \s (?:player\s*)? (?:2|two)\b | ^congrat\w*\W+player\s(?:2|two)\W*$
      - &nobody
        name: the win of a player who is not there
        pattern: '\bplayer\s*(-?\d+|none|true|false)\s*wins'
      - &draw
        name: the draw
        may_repeat: true
        pattern: |-
          (?x) \b(?:it.?s|is|was|in) \s a \s (?:draw|tie)\b
          | (?:^\W*|[!.:,]\s+) (?: (?:a\s)? (?:draw|tie|tie\sgame|cat.?s\sgame|stalemate|(?:there\sis\s)?no\swinner) \W*$
                                 | (?:nobody|no\sone|neither\splayer) \s (?:wins|won) \W*$ )
    # Debug prints.
    asides: &asides
      - '^\W*(?:debug|dbg|trace|test|testing|log)\b'
      - '\w\s*=\s*[^=\s]|\[.*,.*\]|\[\d*\]|\b(?:true|false|none)\W*$'
    audit:
      solution: ../../reference/python/hw15/model_TicTacToe1.py
      harmless:
        - &types {line: MYPY = False, reason: It is there only for the type checker.}
        - &types-branch {line: "if MYPY:", reason: It is there only for the type checker.}
        - &cell {line: CELL = 50, reason: No size is required.}
        - &radius {line: RADIUS = 18, reason: No size is required.}
        - &pen {line: pen.penup(), reason: No pen path is required.}
        - &tenth {line: "board = [0] * 9", becomes: ["board = [0] * 10"], reason: A tenth square is never used.}
        - line: player = 3 - player
          becomes: [player = 4 - player]
          reason: Part 1 prints and draws the same for any second player. In part 2 it is caught.
    cases:
      - step: "Part 1b: isLegal"
        name: is-legal-defined
        points: 2
        source: {defines: {isLegal: 2}, order: [drawO, isLegal]}
      - {name: is-legal-squares, points: 4, calls: builtin:hw15-is-legal}
      - name: is-legal-range
        points: 4
        calls: builtin:hw15-is-legal-bounds
        hint: Check the range first, and only then look into the board.

      - step: "Part 1c: getMove"
        name: get-move-defined
        source: {defines: {getMove: 2}, order: [isLegal, getMove]}
      - {name: get-move-loop, points: 2, source: {in: getMove, contains: {while: 1}}}
      - {name: get-move-legal, points: 4, calls: builtin:hw15-get-move}
      - name: get-move-again
        points: 4
        calls: builtin:hw15-get-move-again
        hint: Keep asking until the move is legal, and store it only then.

      - step: "Part 1a: the main program"
        name: main-calls-get-move
        points: 2
        source: {in: main program, calls: [getMove]}
      - {name: main-loop, points: 0, source: {in: main program, direct: true, contains: {while: 1}}}
      - {name: no-at-once, points: 2, input: [no]}
      - {name: one-move, points: 1.5, input: [yes, 4, no]}
      - {name: sample, points: 3, input: [yes, 0, yes, 9, 8, yes, 8, 5, yes, 7, no]}
      - {name: out-of-range, points: 2, input: [yes, -1, 0, yes, 9, 8, yes, 100, -9, 10, 3, no]}
      - {name: taken, points: 2, input: [yes, 0, yes, 0, 8, yes, 0, 8, 1, yes, 1, 1, 2, no]}
      - {name: illegal-in-a-row, points: 2, input: [yes, 4, yes, 4, 9, 4, -1, 4, 5, yes, 9, 5, 6, no]}
      - {name: no-winner-yet, points: 2, input: [yes, 0, yes, 3, yes, 1, yes, 4, yes, 2, yes, 5, yes, 8, no]}
      - {name: eight-moves, points: 2, input: [yes, 8, yes, 7, yes, 6, yes, 5, yes, 4, yes, 3, yes, 2, yes, 2, 3, 4, 5, 6, 7, 8, 1, no]}

      - step: "Part 1: the drawing"
        name: grid
        points: 2
        drawing: true
        checker: builtin:hw15-grid
        input: [yes, 4, no]
      - name: marks
        points: 3
        drawing: true
        checker: builtin:hw15-marks
        input: [yes, 0, yes, 1, yes, 2, yes, 3, yes, 4, yes, 5, yes, 6, yes, 7, no]
        hint: &division "If a mark is out of place: for the row, use `move//3` (in Python 3, `move/3` is a fraction), and for the column `move%3`. Row 0 is at the bottom."
      - name: marks-after-illegal
        points: 3
        drawing: true
        checker: builtin:hw15-marks
        input: [yes, 7, yes, 9, 8, yes, 8, 5, yes, 6, yes, -1, 3, yes, 2, yes, 1, yes, 7, 0, no]
        hint: *division

  - name: part2
    file: "{student}_TicTacToe2.py"
    reference: builtin:hw15-part2
    wording: 2.5
    facts: [*range, *taken, *illegal, *player1, *player2, *nobody, *draw]
    asides: *asides
    deep: {generator: builtin:hw15-every-move}
    audit:
      solution: ../../reference/python/hw15/model_TicTacToe2.py
      harmless:
        - *types
        - *types-branch
        - *cell
        - *radius
        - *pen
        - *tenth
        - line: return board[0]
          becomes: ["return board[1]", "return board[-1]"]
          reason: &equal The squares of a winning line are equal. In another line it is caught.
        - {line: "return board[3]", becomes: ["return board[4]"], reason: *equal}
        - {line: "return board[6]", becomes: ["return board[7]"], reason: *equal}
        - line: "elif board[6] == board[7] == board[8] != 0:"
          becomes: ["elif board[6] == board[7] == board[8] != -1:"]
          reason: &empty If this line is empty, no later line can be full, so 0 is right.
        - line: "elif board[2] == board[5] == board[8] != 0:"
          becomes: ["elif board[2] == board[5] == board[8] != -1:"]
          reason: *empty
        - line: "elif board[0] == board[4] == board[8] != 0:"
          becomes: ["elif board[0] == board[4] == board[8] != -1:"]
          reason: *empty
        - line: "elif board[2] == board[4] == board[6] != 0:"
          becomes: ["elif board[2] == board[4] == board[6] != -1:"]
          reason: *empty
    cases:
      - step: "Part 2a: get_winner"
        name: get-winner-defined
        points: 2
        source:
          defines: {isLegal: 2, getMove: 2, get_winner: 1}
          order: [drawO, isLegal, getMove, get_winner]
      - name: get-winner
        points: 10
        calls: builtin:hw15-get-winner
        allow: [more-output]
        hint: There are eight lines, and three empty squares in a line are no win. Look at the board that you are given, not at a global one.
      - {name: get-winner-elifs, points: 0, source: {in: get_winner, contains: {elif: 7}}}

      - step: "Part 2: isLegal and getMove still work"
        name: is-legal-squares
        points: 0.5
        calls: builtin:hw15-is-legal
      - {name: is-legal-range, points: 0.5, calls: builtin:hw15-is-legal-bounds}
      - {name: get-move-legal, points: 0.5, calls: builtin:hw15-get-move}
      - {name: get-move-again, points: 0.5, calls: builtin:hw15-get-move-again}
      - {name: get-move-loop, points: 0.5, source: {in: getMove, contains: {while: 1}}}

      - step: "Part 2b: the main program"
        name: main-calls-get-winner
        points: 2
        source: {in: main program, calls: [getMove, get_winner]}
      - {name: num-moves, points: 0, source: {names: [numMoves]}}
      - {name: main-loop, points: 0, source: {in: main program, direct: true, contains: {while: 1}}}
      - {name: sample-win, points: 2, input: [0, 1, 4, 4, 2, 8]}
      - {name: sample-draw, points: 2, input: [0, 8, 2, 1, 3, 6, 7, 4, 5]}
      - {name: player-1-bottom-row, points: 0.75, input: [2, 7, 0, 5, 1]}
      - {name: player-1-middle-row, points: 0.75, input: [4, 8, 0, 6, 5, 2, 3]}
      - {name: player-1-top-row, points: 0.75, input: [7, 5, 8, 4, 6]}
      - {name: player-1-left-column, points: 0.75, input: [8, 7, 6, 5, 0, 2, 3]}
      - {name: player-1-middle-column, points: 0.75, input: [4, 5, 7, 6, 1]}
      - {name: player-1-right-column, points: 0.75, input: [1, 0, 5, 7, 2, 4, 8]}
      - {name: player-1-rising-diagonal, points: 0.75, input: [8, 5, 4, 6, 0]}
      - {name: player-1-falling-diagonal, points: 0.75, input: [4, 8, 0, 5, 6, 1, 2]}
      - {name: player-2-bottom-row, points: 0.75, input: [5, 1, 6, 0, 7, 2]}
      - {name: player-2-middle-row, points: 0.75, input: [0, 1, 2, 5, 7, 3, 8, 4]}
      - {name: player-2-top-row, points: 0.75, input: [3, 6, 2, 7, 0, 8]}
      - {name: player-2-left-column, points: 0.75, input: [4, 3, 7, 0, 8, 1, 2, 6]}
      - {name: player-2-middle-column, points: 0.75, input: [2, 1, 5, 7, 3, 4]}
      - {name: player-2-right-column, points: 0.75, input: [3, 2, 0, 5, 4, 1, 7, 8]}
      - {name: player-2-rising-diagonal, points: 0.75, input: [5, 8, 2, 4, 6, 0]}
      - {name: player-2-falling-diagonal, points: 0.75, input: [3, 2, 1, 4, 7, 5, 8, 6]}
      - {name: ninth-move-win, points: 1.5, hint: A win on the ninth move is a win and not a draw., input: [5, 0, 4, 8, 6, 3, 1, 2, 7]}
      - {name: two-lines-at-once, points: 0.5, input: [6, 2, 0, 7, 4, 1, 5, 8, 3]}
      - {name: draw, points: 1, input: [8, 4, 6, 7, 5, 0, 3, 2, 1]}
      - {name: near-lines-1, points: 0.5, input: [2, 1, 4, 6, 3, 8, 0, 5, 7]}
      - {name: near-lines-2, points: 0.5, input: [0, 6, 3, 7, 1, 5, 4, 2, 8]}
      - {name: near-lines-3, points: 0.5, input: [1, 4, 6, 2, 5, 0, 3, 8]}
      - {name: out-of-range, points: 1, input: [-1, 0, 9, 8, 100, -9, 10, 1, 7, 2]}
      - {name: taken, points: 1, input: [0, 0, 8, 0, 8, 1, 1, 7, 4, 6]}
      - {name: illegal-moves-are-no-turns, points: 1.5, input: [9, 8, 8, 6, -1, 6, 9, 1, 0, 3, 5, 2, 4, 8, 6, 1, 0, 3, 5, 2, 4, 9, 7]}

      - step: "Part 2: the drawing"
        name: grid
        drawing: true
        checker: builtin:hw15-grid
        input: [0, 1, 4, 2, 8]
      - {name: marks, points: 2, drawing: true, checker: builtin:hw15-marks, hint: *division, input: [7, 1, 5, 6, 3, 4, 0, 8, 2]}
      - {name: other-marks, points: 2, drawing: true, checker: builtin:hw15-marks, hint: *division, input: [6, 3, 1, 5, 0, 7, 4, 2, 8]}
      - {name: winning-mark, points: 2, drawing: true, checker: builtin:hw15-marks, hint: *division, input: [1, 1, 0, 9, 2, 4, -1, 5, 8]}

  - name: paper
    cases:
      - step: The hard copy
        name: hard-copy
        points: 0
        manual: Both files on paper, stapled under a cover page with the student's name.
