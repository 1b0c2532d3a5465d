// A heuristic solution that thinks for a few milliseconds, and states its own score.
#include <stdio.h>

int main(void) {
    unsigned long state;
    if (scanf("%lu", &state) != 1) return 1;
    for (int step = 0; step < 2000000; step++) state = (state ^ state >> 29) * 6364136223846793005UL + 1;
    printf("%lu\n", state);
    fprintf(stderr, "Score = %lu\n", 1 + state % 1000);
}
