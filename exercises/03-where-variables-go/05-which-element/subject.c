int fixed(int x) {
    int steps[4] = {x, x * 3, x * 5, x * 9};
    return steps[0] + steps[{{pick}}];
}

int chosen(int x, int which) {
    int steps[4] = {x, x * 3, x * 5, x * 9};
    return steps[which];
}

int named(int x) {
    int steps[4] = {x, x * 3, x * 5, x * 9};
    int which = {{pick}};
    return steps[which];
}
