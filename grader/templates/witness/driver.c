int set_both(int *first, int *second);

int main(void) {
    int a, b;
    return set_both(&a, &b) - 1;
}
