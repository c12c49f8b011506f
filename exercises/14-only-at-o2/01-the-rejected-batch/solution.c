int accept_batch(const int *readings, int count) {
    for (int i = 0; i < count; i++)
        if (readings[i] > {{limit}})
            return 0;
    return count;
}
