import math
import turtle as tt

SIZE = 80
screen = tt.Screen()
screen.tracer(0)
artist = tt.RawTurtle(screen)


def trace(points):
    artist.penup()
    for x, y in points:
        artist.goto(x * SIZE - 300, y * SIZE + 40)
        artist.pendown()


def drawBoard():
    trace([(0, 0), (3, 0), (3, 3), (0, 3), (0, 0)])
    trace([(1, 0), (1, 3), (2, 3), (2, 0), (3, 0), (3, 1), (0, 1), (0, 2), (3, 2)])


def drawX(row, col):
    trace([(col, row), (col + 1, row + 1)])
    trace([(col + 1, row), (col, row + 1)])


def drawO(row, col):
    angles = [math.radians(degrees) for degrees in range(0, 361, 2)]
    trace([(col + 0.5 + 0.3 * math.cos(a), row + 0.5 + 0.45 * math.sin(a)) for a in angles])


def isLegal(pos, board):
    try:
        if pos < 0:
            raise IndexError
        if board[pos] == 0:
            return True
        print("There is already a marker there.")
    except IndexError:
        print("You must choose a value between 0 and 8.")
    return False


def getMove(player, board):
    while True:
        try:
            move = int(input("Where would you like to move (0 - 8)? "))
        except:
            continue
        if isLegal(move, board):
            break
        print("That is not a legal move.")
    board[move] = player
    return move


def repaint(board):
    artist.clear()
    drawBoard()
    for cell, owner in enumerate(board):
        if owner == 1:
            drawX(cell // 3, cell % 3)
        elif owner == 2:
            drawO(cell // 3, cell % 3)
    screen.update()


#-- part 1
state, x_moves = [0] * 9, True
print("Welcome to Tic Tac Toe!")
repaint(state)
if input("Would you like to play tic tac toe? ") == "yes":
    while True:
        getMove(1 if x_moves else 2, state)
        repaint(state)
        x_moves = not x_moves
        if input("Would you like to continue playing? ") != "yes":
            break
print("Game over!")
screen.mainloop()
#-- part 2
def get_winner(board):
    grid = [board[0:3], board[3:6], board[6:9]]
    lines = grid + [list(column) for column in zip(*grid)] + [board[0:9:4], board[2:7:2]]
    return 1 if [1, 1, 1] in lines else 2 if [2, 2, 2] in lines else 0


state, x_moves = [0] * 9, True
print("Welcome to Tic Tac Toe!")
repaint(state)
while get_winner(state) == 0 and min(state) == 0:
    getMove(1 if x_moves else 2, state)
    repaint(state)
    x_moves = not x_moves
print("Game over!")
if get_winner(state) == 0:
    print("The game is a draw.")
    raise SystemExit
print("Player " + str(get_winner(state)) + " wins!")
screen.mainloop()
