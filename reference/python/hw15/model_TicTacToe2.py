"""Model solution to Homework 15, part 2: a winner or a draw. For Python 2.7 and 3."""

import sys
import turtle

MYPY = False
if MYPY:
    from typing import List  # noqa: F401

CELL = 50
RADIUS = 18
pen = turtle.Turtle()


def ask(prompt):
    # type: (str) -> str
    sys.stdout.write(prompt)
    return sys.stdin.readline().strip()


def drawLine(x1, y1, x2, y2):
    # type: (float, float, float, float) -> None
    pen.penup()
    pen.goto(x1, y1)
    pen.pendown()
    pen.goto(x2, y2)


def drawBoard():
    # type: () -> None
    for offset in (-0.5 * CELL, 0.5 * CELL):
        drawLine(-1.5 * CELL, offset, 1.5 * CELL, offset)
        drawLine(offset, -1.5 * CELL, offset, 1.5 * CELL)


def drawX(row, col):
    # type: (int, int) -> None
    x, y = (col - 1) * CELL, (row - 1) * CELL
    drawLine(x - RADIUS, y - RADIUS, x + RADIUS, y + RADIUS)
    drawLine(x - RADIUS, y + RADIUS, x + RADIUS, y - RADIUS)


def drawO(row, col):
    # type: (int, int) -> None
    pen.penup()
    pen.goto((col - 1) * CELL, (row - 1) * CELL - RADIUS)
    pen.pendown()
    pen.circle(RADIUS)


def isLegal(pos, board):
    # type: (int, List[int]) -> bool
    if pos < 0 or pos > 8:
        print("You must choose a value between 0 and 8.")
        return False
    if board[pos] != 0:
        print("There is already a marker there.")
        return False
    return True


def getMove(player, board):
    # type: (int, List[int]) -> int
    move = int(ask("Where would you like to move (0 - 8)? "))
    while not isLegal(move, board):
        print("That is not a legal move.")
        move = int(ask("Where would you like to move (0 - 8)? "))
    board[move] = player
    return move


def get_winner(board):
    # type: (List[int]) -> int
    if board[0] == board[1] == board[2] != 0:
        return board[0]
    elif board[3] == board[4] == board[5] != 0:
        return board[3]
    elif board[6] == board[7] == board[8] != 0:
        return board[6]
    elif board[0] == board[3] == board[6] != 0:
        return board[0]
    elif board[1] == board[4] == board[7] != 0:
        return board[1]
    elif board[2] == board[5] == board[8] != 0:
        return board[2]
    elif board[0] == board[4] == board[8] != 0:
        return board[0]
    elif board[2] == board[4] == board[6] != 0:
        return board[2]
    return 0


board = [0] * 9
player = 1
numMoves = 0
print("Welcome to Tic Tac Toe!")
drawBoard()
winner = get_winner(board)
while winner == 0 and numMoves < 9:
    move = getMove(player, board)
    numMoves += 1
    if player == 1:
        drawX(move // 3, move % 3)
    else:
        drawO(move // 3, move % 3)
    player = 3 - player
    winner = get_winner(board)
print("Game over!")
if winner != 0:
    print("Player %d wins!" % winner)
else:
    print("The game is a draw.")
