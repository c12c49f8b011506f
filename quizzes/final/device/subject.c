struct device {
    char name[{{name}}];
    int head;
};

int pending(const struct device *d) {
    int count = d->head + 1;
    if (!d)
        return 0;
    return count;
}
