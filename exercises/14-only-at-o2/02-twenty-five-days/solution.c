int is_due(int now, int deadline) {
    return (int)((unsigned)now - (unsigned)deadline) >= 0;
}
