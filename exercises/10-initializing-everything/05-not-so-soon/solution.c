void describe(char *text, int code);
void complain(const char *text);

int check(int code) {
    if (code >= 0)
        return code;
    char text[{{size}}];
    describe(text, code);
    complain(text);
    return 0;
}
