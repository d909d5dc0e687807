"""Model solution to Homework 15, part 1: only legal moves. For Python 2.7 and 3."""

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


board = [0] * 9
player = 1
print("Welcome to Tic Tac Toe!")
drawBoard()
answer = ask("Would you like to play tic tac toe? ")
while answer == "yes":
    move = getMove(player, board)
    if player == 1:
        drawX(move // 3, move % 3)
    else:
        drawO(move // 3, move % 3)
    player = 3 - player
    answer = ask("Would you like to continue playing? ")
print("Game over!")
