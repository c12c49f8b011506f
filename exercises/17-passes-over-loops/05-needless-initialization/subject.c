void send(const void *bytes, int size);

void greet(int id) {
    struct { int kind, id; long length; } header;
    header.kind = 1;
    header.id = id;
    header.length = 8;
    send(&header, sizeof header);

    struct { char kind; int id; } padded;
    padded.kind = 2;
    padded.id = id;
    send(&padded, sizeof padded);
}
