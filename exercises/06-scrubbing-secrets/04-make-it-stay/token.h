struct token {
    long is_valid, value;
    char key[{{size}}];
};

// Frees the token, and returns its value, or -1 if it is not valid.
int redeem(struct token *t);
