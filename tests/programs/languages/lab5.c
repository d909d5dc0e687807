#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static void show(const char *b) {
    puts("-------");
    for (int i = 0; i < 9; i += 3) printf("|%c|%c|%c|\n", b[i], b[i + 1], b[i + 2]);
    puts("-------\n");
}

static int wins(const char *b, char s) {
    static const int lines[8][2] = {{0, 1}, {3, 1}, {6, 1}, {0, 3}, {1, 3}, {2, 3}, {0, 4}, {2, 2}};
    for (int i = 0; i < 8; i++) {
        int at = lines[i][0], step = lines[i][1];
        if (b[at] == s && b[at + step] == s && b[at + 2 * step] == s) return 1;
    }
    return 0;
}

int main(void) {
    char b[] = "         ";
    srand(time(NULL));
    puts("***********************\nWelcome to Tic-Tac-Toe!\n***********************\n");
    puts("Enter your choice like the numbers below:");
    show("012345678");
    for (int turn = 0; turn < 9 && !wins(b, 'O') && !wins(b, 'X'); turn++) {
        int cell;
        if (turn % 2 == 0) {
            do cell = rand() % 9; while (b[cell] != ' ');
            printf("AI chooses: %d\n", cell);
        } else for (;;) {
            printf("Enter 0-8 for your choice: ");
            if (scanf("%d", &cell) != 1) return 1;
            if (cell >= 0 && cell < 9 && b[cell] == ' ') break;
            printf("Invalid input: %d\n", cell);
        }
        b[cell] = turn % 2 ? 'X' : 'O';
        show(b);
    }
    puts(wins(b, 'O') ? "AI wins!" : wins(b, 'X') ? "You win!" : "It's a draw!");
    return 0;
}
