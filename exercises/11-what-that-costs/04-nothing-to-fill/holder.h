void lock(), unlock();

struct Holder {
    Holder() { lock(); }
    ~Holder() { unlock(); }

    // These two are in another file, and do the same thing.
    void log(int event) const;
    static void write(int event);

    void log_by_helper(int event) const { write(event); }
};
