// Functions that only share their names with those of <math.h>.
int printf(const char *, ...);
void round(int *score);
double log(const char *message);
int floor(int wanted);

int main(void) {
    int score = 0;
    char message[] = "started";
    round(&score);
    log(message);
    floor(2);
    floor(2);
    printf("%d\n", score);
}
