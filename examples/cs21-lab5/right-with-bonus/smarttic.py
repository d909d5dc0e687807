# 2026: an AI that wins or blocks if it can
from random import *

def displayBoard(cells):
    # show
    out = "-------\n"
    for n in range(1, 10):
        out += "|" + cells[n - 1] + ("|\n" if n % 3 == 0 else "")
    print(out + "-------\n")

def isWinner(cells, who):
    # bit masks
    mask = sum(1 << n for n in range(9) if cells[n] == who)
    for line in (7, 56, 448, 73, 146, 292, 273, 84):
        if mask & line == line:
            return True
    return False

def aiTurn(cells):
    # tries each cell in place, and takes it back
    free = [n for n in range(9) if cells[n] == " "]
    shuffle(free)
    pick = None
    for who in "OX":
        for n in free:
            cells[n] = who
            if pick is None and isWinner(cells, who):
                pick = n
            cells[n] = " "
    pick = free[0] if pick is None else pick
    cells[pick] = "O"
    print("AI chooses:", pick)

def userTurn(cells):
    # eval, as some textbooks teach
    n = eval(input("Enter 0-8 for your choice: "))
    while not (n >= 0 and n < len(cells)) or cells[n] != " ":
        print("Invalid input: %s" % n)
        n = eval(input("Enter 0-8 for your choice: "))
    cells[n] = "X"

def welcome():
    # banner
    for text in ["*" * 23, "Welcome to Tic-Tac-Toe!", "*" * 23, "", "Enter your choice like the numbers below:"]:
        print(text)
    displayBoard(["%d" % n for n in range(9)])

def play(cells, ai):
    # the game by recursion
    aiTurn(cells) if ai else userTurn(cells)
    displayBoard(cells)
    if isWinner(cells, "O" if ai else "X"):
        return "AI wins!" if ai else "You win!"
    return play(cells, not ai) if " " in cells else "It's a draw!"

def main():
    # start
    welcome()
    print(play([" "] * 9, True))

main()
