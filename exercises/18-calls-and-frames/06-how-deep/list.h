struct node {
    const struct node *next;
    long value;
};

// Writes a line of up to 200 bytes.
void describe(char *line, long value);
void emit(const char *line);

long links(const struct node *list, long seen);
long total(const struct node *list);
void print_backwards(const struct node *list);
