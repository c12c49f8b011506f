void describe(char *text, int code);
void complain(const char *text);

int check(int code) {
    char text[{{size}}];
    if (code >= 0)
        return code;
    describe(text, code);
    complain(text);
    return 0;
}
