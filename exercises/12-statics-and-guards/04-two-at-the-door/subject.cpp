void open_log(), close_log();

struct Log {
    Log() { open_log(); }
    ~Log() { close_log(); }
};

void use_log() {
    static Log log;
}
