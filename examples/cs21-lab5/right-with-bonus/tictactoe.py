"""
  Tic-tac-toe, as the lab recommends
  Fall 2026
"""

from random import randrange

def main():
  """ runs the loop out with two flags """
  print()
  print("*"*23)
  print("Welcome to Tic-Tac-Toe!")
  print("*"*23)
  print()
  print("Enter your choice like the numbers below: ")
  sample_board = ["0","1","2","3","4","5","6","7","8"]
  displayBoard(sample_board)
  board = [" "," "," "," "," "," "," "," "," "]
  ai_won = False
  user_won = False
  for i in range(len(board)):
    if not ai_won and not user_won:
      if i%2 == 1:
        userTurn(board)
        user_won = isWinner(board, "X")
      else:
        aiTurn(board)
        ai_won = isWinner(board, "O")
      displayBoard(board)
  if user_won:
    print("You win!")
  elif ai_won:
    displayBoard(board)
    print("AI wins!")
  else:
    print("It's a draw!")

def aiTurn(board):
  """ keeps drawing """
  done = False
  while done == False:
    pick = randrange(0, 9)
    if board[pick] == " ":
      print("AI chooses: %d" % (pick))
      board[pick] = "O"
      done = True

def userTurn(board):
  """ two separate checks """
  done = False
  while done == False:
    pick = int(input("Enter 0-8 for your choice: "))
    if pick < 0 or pick > 8:
      print("Invalid input: %d" % (pick))
    elif board[pick] != " ":
      print("Invalid input: %d" % (pick))
    else:
      board[pick] = "X"
      done = True
  return

def displayBoard(board):
  """ like the ninjas """
  print("-"*7)
  for i in range(0,9,3):
    print("|%s|%s|%s|" % (board[i],board[i+1],board[i+2]))
  print("-"*7)
  print()

def isWinner(board, symbol):
  """ compares lists """
  goal = [symbol]*3
  for i in range(0,9,3):
    if board[i:i+3] == goal:
      return True
  for i in range(3):
    if [board[i],board[i+3],board[i+6]] == goal:
      return True
  return [board[0],board[4],board[8]] == goal or [board[2],board[4],board[6]] == goal

main()
