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

def get_winner(board):
    if board[0] != 0 and board[0] == board[1] and board[1] == board[2]:
        return board[0]
    elif board[3] != 0 and board[3] == board[4] and board[4] == board[5]:
        return board[3]
    elif board[6] != 0 and board[6] == board[7] and board[7] == board[8]:
        return board[6]
    elif board[0] != 0 and board[0] == board[3] and board[3] == board[6]:
        return board[0]
    elif board[1] != 0 and board[1] == board[4] and board[4] == board[7]:
        return board[1]
    elif board[2] != 0 and board[2] == board[5] and board[5] == board[8]:
        return board[2]
    elif board[0] != 0 and board[0] == board[4] and board[4] == board[8]:
        return board[0]
    elif board[2] != 0 and board[2] == board[4] and board[4] == board[6]:
        return board[2]
    return 0

board = [0, 0, 0, 0, 0, 0, 0, 0, 0]
numMoves = 0
print("Welcome to Tic Tac Toe!")
drawBoard()
player = 1
winner = get_winner(board)
while winner == 0 and numMoves < 9:
    move = getMove(player, board)
    numMoves = numMoves + 1
    moveRow = move // 3
    moveCol = move % 3
    if player == 1:
        drawX(moveRow, moveCol)
        player = 2
    else:
        drawO(moveRow, moveCol)
        player = 1
    winner = get_winner(board)
print("Game over!")
if numMoves < 9:
    print(f"Player {winner} wins!")
else:
    print("The game is a draw.")
