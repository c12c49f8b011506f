int finish_pin(int typed) {
    int pin = typed * 10 + 9;
    return pin;
}

int discount(int is_member) {
    int percent;
    if (is_member)
        percent = {{percent}};
    return percent;
}
