unsigned permissions(int is_owner) {
    unsigned granted;
    if (is_owner)
        granted = {{mask}};
    return granted;
}
