#include <stdio.h>

/* Reads a count and that many numbers, and prints the greatest and the mean. */
int main(void) {
    int count;
    if (scanf("%d", &count) != 1) return 1;
    int sum = 0;
    int greatest = 0;
    for (int i = 0; i < count; i++) {
        int number;
        if (scanf("%d", &number) != 1) return 1;
        if (i == 0 || number > greatest) greatest = number;
        sum += number;
    }
    printf("%d %.6f\n", greatest, (double)(sum / count));
    return 0;
}
