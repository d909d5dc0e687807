# Oct 2026: no input() and no print()
import sys
from random import SystemRandom

dice = SystemRandom()
say = sys.stdout.write

def displayBoard(board):
    "rows"
    say("-------\n")
    for k in [0, 3, 6]:
        say("|{}|{}|{}|\n".format(*board[k:k + 3]))
    say("-------\n\n")

def aiTurn(board):
    "row and column"
    while True:
        at = 3 * dice.randint(0, 2) + dice.randint(0, 2)
        if board[at].isspace():
            break
    board[at] = 'O'
    say("AI chooses: %i\n" % at)

def userTurn(board):
    "asks again by recursion"
    say("Enter 0-8 for your choice: ")
    sys.stdout.flush()
    at = int(sys.stdin.readline())
    if at not in [k for k in range(9) if board[k] == ' ']:
        say("Invalid input: %i\n" % at)
        userTurn(board)
    else:
        board[at] = 'X'

def isWinner(board, symbol):
    "a magic square"
    mine = [v for v, c in zip([2, 7, 6, 9, 5, 1, 4, 3, 8], board) if c == symbol]
    return any(a + b + c == 15 for a in mine for b in mine for c in mine if a < b < c)

def main():
    "one game"
    say("\n***********************\nWelcome to Tic-Tac-Toe!\n***********************\n\n")
    say("Enter your choice like the numbers below:\n")
    displayBoard(list("012345678"))
    board = [' '] * 9
    while True:
        (aiTurn if board.count(' ') % 2 else userTurn)(board)
        displayBoard(board)
        for done, text in ((isWinner(board, 'O'), "AI wins!"), (isWinner(board, 'X'), "You win!"),
                           (' ' not in board, "It's a draw!")):
            if done:
                say(text + "\n")
                sys.exit(0)

if __name__ == '__main__':
    sys.exit(main())
