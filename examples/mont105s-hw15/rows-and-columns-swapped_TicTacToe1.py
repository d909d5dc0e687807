import turtle

t = turtle.Turtle()

def line(x1, y1, x2, y2):
    t.up()
    t.goto(x1, y1)
    t.down()
    t.goto(x2, y2)

def drawBoard():
    line(-75, -25, 75, -25)
    line(-75, 25, 75, 25)
    line(-25, -75, -25, 75)
    line(25, -75, 25, 75)

def drawX(row, col):
    x = -50 + 50 * col
    y = -50 + 50 * row
    line(x - 15, y - 15, x + 15, y + 15)
    line(x - 15, y + 15, x + 15, y - 15)

def drawO(row, col):
    t.up()
    t.goto(-50 + 50 * col, -65 + 50 * row)
    t.down()
    t.circle(15)

def isLegal(pos, board):
    if pos < 0 or pos > 8:
        print("You must choose a value between 0 and 8.")
        return False
    elif board[pos] != 0:
        print("There is already a marker there.")
        return False
    else:
        return True

def getMove(player, board):
    move = int(input("Where would you like to move (0 - 8)? "))
    while not isLegal(move, board):
        print("That is not a legal move.")
        move = int(input("Where would you like to move (0 - 8)? "))
    board[move] = player
    return move

board = [0, 0, 0, 0, 0, 0, 0, 0, 0]
print("Welcome to Tic Tac Toe!")
drawBoard()
player = 1
answer = input("Would you like to play tic tac toe? ")
while answer == "yes":
    move = getMove(player, board)
    moveRow = move // 3
    moveCol = move % 3
    if player == 1:
        drawX(moveCol, moveRow)
        player = 2
    else:
        drawO(moveCol, moveRow)
        player = 1
    answer = input("Would you like to continue playing? ")
print("Game over!")
