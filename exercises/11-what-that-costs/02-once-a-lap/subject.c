void describe(char *line, int item);

void declared_inside(int n) {
    for (int i = 0; i < n; i++) {
        char line[1000];
        describe(line, i);
    }
}

void declared_outside(int n) {
    char line[1000];
    for (int i = 0; i < n; i++)
        describe(line, i);
}
