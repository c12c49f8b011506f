void store_at_end(unsigned x);
void store_each(unsigned x);
void load_and_store(unsigned x);

int main(void) {
    store_at_end(7);
    store_each(7);
    load_and_store(7);
    return 0;
}
