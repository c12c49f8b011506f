int read_gain();

struct Settings {
    int gain;
    Settings() : gain(read_gain()) {}
};

static const Settings &settings() {
    static Settings instance;
    return instance;
}

long loudness(const int *samples, int count) {
    long total = 0;
    for (int i = 0; i < count; i++)
        total += samples[i] * settings().gain;
    return total;
}
