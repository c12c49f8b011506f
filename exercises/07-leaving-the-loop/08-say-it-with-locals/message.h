struct message {
    unsigned char *bytes;
    int length;
};

void encipher(struct message *m, const int *key);
