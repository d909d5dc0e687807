#include <stdio.h>

int main(void) {
    int a, b;
    printf("First: ");
    if (scanf("%d", &a) != 1) return 1;
    printf("Second: ");
    if (scanf("%d", &b) != 1) return 1;
    printf("Sum: %d\n", a + b);
    return 0;
}
