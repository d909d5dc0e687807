"""Guess the number."""

import random

secret = random.randint(1, 100)
print("I am thinking of a number from 1 to 100.")
guess = int(input("Your guess: "))
guesses = 0
while guess != secret:
    if guess < secret:
        print("Too low.")
    else:
        print("Too high.")
    guess = int(input("Your guess: "))
    guesses += 1
if guesses == 1:
    print("You got it in 1 guess!")
else:
    print(f"You got it in {guesses} guesses!")
