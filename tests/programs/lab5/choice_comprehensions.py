"""Lab 5, 2026-10-11."""
from random import choice

BANNER = "Welcome to Tic-Tac-Toe!"


def displayBoard(board: list) -> None:
    """Draw it."""
    rows = [f"|{'|'.join(board[r:r + 3])}|" for r in (0, 3, 6)]
    print("-" * 7, *rows, "-" * 7, "", sep="\n")


def aiTurn(board: list) -> None:
    """Any free cell."""
    spot = choice([i for i, c in enumerate(board) if c == " "])
    board[spot] = "O"
    print(f"AI chooses: {spot}")


def userTurn(board: list) -> None:
    """Ask until it is free."""
    while True:
        spot = int(input("Enter 0-8 for your choice: "))
        if spot in range(9) and board[spot] == " ":
            board[spot] = "X"
            return
        print(f"Invalid input: {spot}")


def isWinner(board: list, symbol: str) -> bool:
    """Slices."""
    lines = [board[r:r + 3] for r in (0, 3, 6)] + [board[c::3] for c in range(3)]
    return [symbol] * 3 in lines + [board[::4], board[2:7:2]]


def main() -> None:
    """Play."""
    print("*" * len(BANNER), BANNER, "*" * len(BANNER), sep="\n")
    print("\nEnter your choice like the numbers below:")
    displayBoard([str(i) for i in range(9)])
    board = list(" " * 9)
    for move, symbol, cheer in ([(aiTurn, "O", "AI wins!"), (userTurn, "X", "You win!")] * 5)[:9]:
        move(board)
        displayBoard(board)
        if isWinner(board, symbol):
            print(cheer)
            return
    print("It's a draw!")


if __name__ == "__main__":
    main()
