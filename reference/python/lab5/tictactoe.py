"""Model solution to Lab 5: tic-tac-toe against an AI that moves at random.

December 2026
"""

import random
from typing import List


def displayBoard(board: List[str]) -> None:
    """Prints the nine cells of the board as three rows."""
    print("-" * 7)
    for i in range(0, 9, 3):
        print("|%s|%s|%s|" % (board[i], board[i + 1], board[i + 2]))
    print("-" * 7)
    print()


def aiTurn(board: List[str]) -> None:
    """Puts an O in a random free cell of the board, and says which."""
    cell = random.randrange(9)
    while board[cell] != " ":
        cell = random.randrange(9)
    board[cell] = "O"
    print("AI chooses: %d" % cell)


def userTurn(board: List[str]) -> None:
    """Asks until the user names a free cell of the board, and puts an X in it."""
    cell = int(input("Enter 0-8 for your choice: "))
    while cell < 0 or cell > 8 or board[cell] != " ":
        print("Invalid input: %d" % cell)
        cell = int(input("Enter 0-8 for your choice: "))
    board[cell] = "X"


def isWinner(board: List[str], symbol: str) -> bool:
    """Returns whether the symbol fills a row, a column or a diagonal of the board."""
    for i in (0, 3, 6):
        if board[i] == board[i + 1] == board[i + 2] == symbol:
            return True
    for i in (0, 1, 2):
        if board[i] == board[i + 3] == board[i + 6] == symbol:
            return True
    if board[0] == board[4] == board[8] == symbol:
        return True
    return board[2] == board[4] == board[6] == symbol


def main() -> None:
    """Plays one game, and says how it ended."""
    print()
    print("*" * 23)
    print("Welcome to Tic-Tac-Toe!")
    print("*" * 23)
    print()
    print("Enter your choice like the numbers below:")
    displayBoard(list("012345678"))
    board = [" "] * 9
    for turn in range(9):
        if turn % 2 == 0:
            aiTurn(board)
        else:
            userTurn(board)
        displayBoard(board)
        if isWinner(board, "O") or isWinner(board, "X"):
            break
    if isWinner(board, "O"):
        print("AI wins!")
    elif isWinner(board, "X"):
        print("You win!")
    else:
        print("It's a draw!")


if __name__ == "__main__":
    main()
