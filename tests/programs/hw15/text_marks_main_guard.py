import time
import turtle

FONT = ("Arial", 36, "bold")


def drawBoard():
    pen.width(2)
    for at in (1, 2):
        for start, end in (((at, 0), (at, 3)), ((0, at), (3, at))):
            pen.pu()
            pen.setpos(start)
            pen.pd()
            pen.setpos(end)
    pen.pu()
    for cell in range(9):
        pen.setpos(cell % 3 + 0.05, cell // 3 + 0.85)
        pen.write(cell)


def drawX(row, col):
    pen.setpos(col + 0.5, row + 0.35)
    pen.write("X", align="center", font=FONT)


def drawO(row, col):
    pen.setpos(col + 0.5, row + 0.35)
    pen.write("O", align="center", font=FONT)


def isLegal(pos, board):
    if not 0 <= pos <= 8:
        print("You must choose a value between 0 and 8.")
    elif board[pos] in (1, 2):
        print("There is already a marker there.")
    else:
        return True
    return False


def getMove(player, board):
    pos, first = None, True
    while first or not isLegal(pos, board):
        if not first:
            print("That is not a legal move.")
        pos, first = int(input("Where would you like to move (0 - 8)? ")), False
    board[pos] = player
    return pos


def start():
    global pen
    turtle.Screen().setworldcoordinates(-0.5, -0.5, 3.5, 3.5)
    pen = turtle.Pen(visible=False)
    drawBoard()
    print("Welcome to Tic Tac Toe!")
    return [0] * 9


def turn(board):
    player = 2 - board.count(0) % 2
    pos = getMove(player, board)
    {1: drawX, 2: drawO}[player](int(pos / 3), pos % 3)
    time.sleep(1)


#-- part 1
def main():
    board = start()
    go_on = input("Would you like to play tic tac toe? ") != "no"
    while go_on:
        turn(board)
        go_on = input("Would you like to continue playing? ") != "no"
    print("Game over!")


if __name__ == "__main__":
    main()
    turtle.done()
#-- part 2
def get_winner(board):
    for first, step in ((0, 1), (3, 1), (6, 1), (0, 3), (1, 3), (2, 3), (0, 4), (2, 2)):
        product = board[first] * board[first + step] * board[first + 2 * step]
        if product in (1, 8):
            return board[first]
    return 0


def main():
    board = start()
    while 0 in board and not get_winner(board):
        turn(board)
    print("Game over!")
    print("Player", get_winner(board), "wins!") if get_winner(board) else print("The game is a draw.")
    time.sleep(3)
    turtle.bye()


if __name__ == "__main__":
    main()
