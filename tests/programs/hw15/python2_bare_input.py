import turtle
yertle = turtle.Turtle()

def drawBoard():
    for x, y, heading in [(-75, -25, 0), (-75, 25, 0), (-25, -75, 90), (25, -75, 90)]:
        yertle.up()
        yertle.goto(x, y)
        yertle.setheading(heading)
        yertle.down()
        yertle.forward(150)

def drawX(row, col):
    yertle.up()
    yertle.goto(col * 50 - 50, row * 50 - 50)
    yertle.down()
    yertle.setheading(45)
    for arm in range(4):
        yertle.forward(25)
        yertle.backward(25)
        yertle.left(90)

def drawO(row, col):
    yertle.up()
    yertle.goto(col * 50 - 30, row * 50 - 50)
    yertle.setheading(90)
    yertle.down()
    yertle.circle(20)

def isLegal(pos, board):
    if pos < 0 or pos > 8:
        print "You must choose a value between 0 and 8."
        return False
    if board[pos] <> 0:
        print "There is already a marker there."
        return False
    return True

def getMove(player, board):
    move = input("Where would you like to move (0 - 8)? ")
    while isLegal(move, board) == False:
        print "That is not a legal move."
        print "Where would you like to move (0 - 8)?",
        move = input()
    board[move] = player
    return move

#-- part 1
board = [0] * 9
print "Welcome to Tic Tac Toe!"
drawBoard()
player = 1
answer = raw_input("Would you like to play tic tac toe? ")
while answer == "yes":
    move = getMove(player, board)
    [drawX, drawO][player - 1](move/3, move%3)
    player = player % 2 + 1
    answer = raw_input("Would you like to continue playing? ")
print "Game over!"
#-- part 2
def get_winner(board):
    for i in xrange(3):
        if board[3*i] and board[3*i] == board[3*i+1] == board[3*i+2]:
            return board[3*i]
        if board[i] and board[i] == board[i+3] == board[i+6]:
            return board[i]
    if board[0] == board[4] == board[8] or board[2] == board[4] == board[6]:
        return board[4]
    return 0

board = [0] * 9
numMoves = 0
print "Welcome to Tic Tac Toe!"
drawBoard()
winner = get_winner(board)
while winner == 0 and numMoves < 9:
    move = getMove(numMoves % 2 + 1, board)
    [drawX, drawO][numMoves % 2](move/3, move%3)
    numMoves += 1
    winner = get_winner(board)
print "Game over!"
if winner:
    print "Player", winner, "wins!"
else:
    print "The game is a draw."
