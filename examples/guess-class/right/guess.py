from random import randrange

number = randrange(100) + 1
print("I am thinking of a number from 1 to 100.")
tries = 0
while True:
    tries = tries + 1
    mine = int(input("Your guess: "))
    if mine == number:
        break
    print("Too high." if mine > number else "Too low.")
print("You got it in", tries, "guess!" if tries == 1 else "guesses!")
