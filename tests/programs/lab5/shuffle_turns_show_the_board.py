# 10/12/26 - main first, and each turn shows the board itself
import random

# runs the game
def main():
    print("*" * 23 + "\nWelcome to Tic-Tac-Toe!\n" + "*" * 23 + "\n")
    print("Enter your choice like the numbers below:")
    nums = []
    for n in range(9):
        nums.append(str(n))
    displayBoard(nums)
    b = [" " for _ in range(9)]
    result = "It's a draw!"
    while " " in b:
        aiTurn(b)
        if isWinner(b, "O"):
            displayBoard(b)
            result = "AI wins!"
            break
        if " " not in b:
            break
        userTurn(b)
        if isWinner(b, "X"):
            result = "You win!"
            break
    print(result)

# counts marks in each line
def isWinner(b, s):
    best = 0
    for r in range(3):
        best = max(best, b[3*r:3*r+3].count(s))
    for c in range(3):
        best = max(best, [b[c], b[c+3], b[c+6]].count(s))
    return max(best, [b[0], b[4], b[8]].count(s), [b[2], b[4], b[6]].count(s)) == 3

# the person's move
def userTurn(b):
    ok = False
    while not ok:
        n = int(input("Enter 0-8 for your choice:"))
        ok = 0 <= n <= 8 and b[n] == " "
        if not ok:
            print("Invalid input: " + str(n))
    b[n] = "X"
    displayBoard(b)

# the computer's move
def aiTurn(b):
    order = list(range(9))
    random.shuffle(order)
    while b[order[-1]] != " ":
        order.pop()
    b[order[-1]] = "O"
    print("AI chooses: {}".format(order[-1]))
    displayBoard(b)

# one character at a time
def displayBoard(b):
    print("-------")
    for i in range(9):
        print("|" + b[i], end="")
        if i % 3 == 2:
            print("|")
    print("-------\n")

main()
