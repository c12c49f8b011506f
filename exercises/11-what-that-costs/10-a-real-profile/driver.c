void load(void);

static int records;

int next_record(int *kind) {
    *kind = records % 10 == 0 ? 't' : 'n';
    return records++ < 500;
}

void read_text(char *text) { text[0] = 0; }
void read_image(char *pixels) { pixels[0] = 0; }
void read_number(long *number) { *number = 0; }

int main(void) {
    load();
    return 0;
}
