void fetch(char *bytes, int room, int *size);
void send(const char *bytes, const int *size);

struct Buffer {
    int size;
    char bytes[{{room}}] __attribute__((uninitialized));

    void read() { fetch(bytes, sizeof bytes, &size); }
    void write() const { send(bytes, &size); }
};

void echo() {
    Buffer buffer;
    buffer.read();
    buffer.write();
}

void swap_two() {
    Buffer first;
    Buffer second;
    first.read();
    second.read();
    second.write();
    first.write();
}
