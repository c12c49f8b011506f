int is_far(int reading);

int main(void) {
    return is_far(-7);
}
