// Returns the number of readings to keep: all of them, or none if one is too high.
int accept_batch(const int *readings, int count) {
    int highest = 0, spoiled;
    for (int i = 0; i < count; i++)
        if (readings[i] > highest)
            highest = readings[i];
    if (highest > {{limit}})
        spoiled = 1;
    if (spoiled)
        return 0;
    return count;
}
