int ready;

void wait_until_ready(void) {
    while (!ready) {
    }
}
