void read_id(int *id);
void read_name(char *name);
void read_page(char *page);
void store(int id, const char *name, const char *page);

void load(int count) {
    char page[4096];
    read_page(page);
    for (int i = 0; i < count; i++) {
        int id;
        read_id(&id);
        if (id % 10 == 0) {
            char name[{{size}}] __attribute__((uninitialized));
            read_name(name);
            store(id, name, page);
        }
    }
}
