int sample(void);

int gauge(int level) {
    int peak = 0;                // A
    if (level > 0) {             // A
        if (sample())            // B
            peak = sample();     // C
        level = sample();        // D
    } else {
        sample();                // E
    }
    return peak + level;         // F
}
