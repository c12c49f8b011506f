int is_far(int reading) {
    return reading > 100 || -reading > 100;
}
