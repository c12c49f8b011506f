void say(long n);
long score(long n);

void down(long n) {
    if (n == 0)
        return;
    say(n);
    down(n - 1);
}

void up(long n) {
    if (n == 0)
        return;
    up(n - 1);
    say(n);
}

long margin(long home, long away) {
    long first = score(home);
    return first - score(away);
}
