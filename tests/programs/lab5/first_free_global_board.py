# tic tac toe (12 Oct)
board = [" ", " ", " ", " ", " ", " ", " ", " ", " "]
turns = 0

def displayBoard(board):
	# tabs
	print('-------')
	for r in range(3):
		line = '|'
		for c in range(3):
			line = line + board[r*3+c] + '|'
		print(line)
	print('-------')

def aiTurn(board):
	# first free
	global turns
	turns = turns + 1
	i = board.index(' ')
	board[i] = 'O'
	print('AI chooses:', i)

def userTurn(board):
	# prompt on a line of its own
	global turns
	turns = turns + 1
	print('Enter 0-8 for your choice:')
	i = int(input())
	while i > 8 or i < 0 or board[i] == 'X' or board[i] == 'O':
		print('Invalid input:', i)
		print('Enter 0-8 for your choice:')
		i = int(input())
	board[i] = 'X'

def isWinner(board, symbol):
	# a flag
	won = False
	for i in range(3):
		if board[3*i] + board[3*i+1] + board[3*i+2] == symbol*3:
			won = True
	for i in range(3):
		if board[i] + board[i+3] + board[i+6] == symbol*3:
			won = True
	if board[4] == symbol and (board[0] == board[8] == symbol or board[2] == board[6] == symbol):
		won = True
	return won

def main():
	# exits from inside the loop
	print('***********************')
	print('Welcome to Tic-Tac-Toe!')
	print('***********************')
	print('Enter your choice like the numbers below:')
	displayBoard(['0','1','2','3','4','5','6','7','8'])
	while turns < 9:
		if turns % 2 == 0:
			aiTurn(board)
		else:
			userTurn(board)
		displayBoard(board)
		if isWinner(board, 'X') == True:
			print('You win!')
			exit()
		if isWinner(board, 'O') == True:
			print('AI wins!')
			quit()
	print("It's a draw!")

main()
