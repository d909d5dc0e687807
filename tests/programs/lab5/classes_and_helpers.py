'''
Noughts and crosses with a class.
Date: 9 October
'''
import secrets
from dataclasses import dataclass
from itertools import cycle


@dataclass
class Player:
    symbol: str
    move: object
    victory: str


def rows(board):
    '''The three rows.'''
    return [board[i:i + 3] for i in range(0, 9, 3)]


def columns(board):
    '''The three columns.'''
    return [list(column) for column in zip(*rows(board))]


def isWinner(board, symbol):
    '''Its loops are in the helpers.'''
    diagonals = [[board[0], board[4], board[8]], [board[2], board[4], board[6]]]
    return [symbol, symbol, symbol] in rows(board) + columns(board) + diagonals


def displayBoard(board, border="-"):
    '''With a default parameter.'''
    print(border * 7)
    for row in rows(board):
        print("", *row, "", sep="|")
    print(border * 7, end="\n\n")


def aiTurn(board):
    '''Unpredictable.'''
    cell = secrets.randbelow(9)
    while board[cell] in "XO":
        cell = (cell + 1) % 9
    board[cell:cell + 1] = ["O"]
    print("AI chooses:", cell)


def userTurn(board):
    '''Tells of mistakes on standard error.'''
    import sys
    cells = {str(i): i for i, mark in enumerate(board) if mark == " "}
    answer = input("Enter 0-8 for your choice: ")
    while answer not in cells:
        print("Invalid input:", answer, file=sys.stderr)
        answer = input("Enter 0-8 for your choice: ")
    board[cells[answer]] = "X"


PLAYERS = [Player("O", aiTurn, "AI wins!"), Player("X", userTurn, "You win!")]


def main():
    '''One game.'''
    print("""
***********************
Welcome to Tic-Tac-Toe!
***********************

Enter your choice like the numbers below:""")
    displayBoard(list(map(str, range(9))))
    board = [" "] * 9
    for _, player in zip(range(9), cycle(PLAYERS)):
        player.move(board)
        displayBoard(board)
        if isWinner(board, player.symbol):
            print(player.victory)
            break
    else:
        print("It's a draw!")


main()
