from turtle import *

setup(600, 600)
title("Tic Tac Toe")
bgcolor("light yellow")
speed(0)
pensize(4)
hideturtle()

def drawBoard():
    for row in range(3):
        for col in range(3):
            penup(); setposition(col * 100, row * 100); pendown()
            for side in range(4):
                fd(100); lt(90)

def drawX(row, col):
    color("red")
    penup(); goto(col * 100 + 20, row * 100 + 20); pendown()
    goto(xcor() + 60, ycor() + 60)
    goto(xcor() - 60, ycor())
    goto(xcor() + 60, ycor() - 60)

def drawO(row, col):
    color("blue", "sky blue")
    penup(); goto(col * 100 + 35, row * 100 + 14); pendown()
    begin_fill()
    for side in range(8):
        forward(30); left(45)
    end_fill()

def isLegal(pos, board):
    problem = ""
    if pos not in range(9):
        problem = "You must choose a value between 0 and 8."
    elif board[pos]:
        problem = "There is already a marker there."
    if problem:
        print(problem)
    return not problem

def getMove(player, board):
    while True:
        square = int(input("Where would you like to move (0 - 8)? "))
        if isLegal(square, board):
            board[square] = player
            return square
        print("That is not a legal move.")

def get_winner(board):
    for line in "012 345 678 036 147 258 048 246".split():
        owners = {board[int(digit)] for digit in line}
        if owners in ({1}, {2}):
            return owners.pop()
    return 0

print("Welcome to Tic Tac Toe!")
drawBoard()
squares = [0 for _ in range(9)]
for who in [1, 2, 1, 2, 1, 2, 1, 2, 1]:
    (drawX if who == 1 else drawO)(*divmod(getMove(who, squares), 3))
    if get_winner(squares):
        break
print("Game over!")
print(["The game is a draw.", "Player 1 wins!", "Player 2 wins!"][get_winner(squares)])
exitonclick()
