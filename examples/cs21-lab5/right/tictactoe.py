# Tic-tac-toe against the computer
# October 10, 2026
import random

def displayBoard(board):
    # shows the board
    print("-------")
    for i in range(0, 9, 3):
        print("|%s|%s|%s|" % (board[i], board[i+1], board[i+2]))
    print("-------")
    print()

def aiTurn(board):
    # the computer picks a free cell
    cell = random.randrange(9)
    while board[cell] != " ":
        cell = random.randrange(9)
    board[cell] = "O"
    print("AI chooses:", cell)

def userTurn(board):
    # the user picks a free cell
    choice = int(input("Enter 0-8 for your choice: "))
    while choice < 0 or choice > 8 or board[choice] != " ":
        print("Invalid input:", choice)
        choice = int(input("Enter 0-8 for your choice: "))
    board[choice] = "X"

def isWinner(board, symbol):
    # True if symbol has three in a row
    for row in range(0, 9, 3):
        if board[row] == symbol and board[row+1] == symbol and board[row+2] == symbol:
            return True
    for col in range(3):
        if board[col] == symbol and board[col+3] == symbol and board[col+6] == symbol:
            return True
    if board[0] == symbol and board[4] == symbol and board[8] == symbol:
        return True
    if board[2] == symbol and board[4] == symbol and board[6] == symbol:
        return True
    return False

def main():
    # plays one game
    print("***********************")
    print("Welcome to Tic-Tac-Toe!")
    print("***********************")
    print("Enter your choice like the numbers below:")
    displayBoard(["0", "1", "2", "3", "4", "5", "6", "7", "8"])
    board = [" "] * 9
    over = False
    for turn in range(9):
        if not over:
            if turn % 2 == 0:
                aiTurn(board)
            else:
                userTurn(board)
            displayBoard(board)
            over = isWinner(board, "O") or isWinner(board, "X")
    if isWinner(board, "O"):
        print("AI wins!")
    elif isWinner(board, "X"):
        print("You win!")
    else:
        print("It's a draw!")

main()
