int next_record(int *kind);
void read_text(char *text);
void read_image(char *pixels);
void read_number(long *number);

void text_record(void) {
    char text[300];
    read_text(text);
}

void image_record(void) {
    char pixels[8000];
    read_image(pixels);
}

void number_record(void) {
    long number;
    read_number(&number);
}

void load(void) {
    int kind;
    while (next_record(&kind)) {
        if (kind == 't')
            text_record();
        else if (kind == 'i')
            image_record();
        else
            number_record();
    }
}
