struct sample {
    char channel;
    long time;
    short level;
    int count;
};

struct cell {
    char letter;
    unsigned colour : 5;
    unsigned style : 6;
    unsigned link : 20;
};

long age(const struct sample *sample, long now) { return now - sample->time; }

int cell_style(const struct cell *cell) { return cell->style; }

int days(int month) {
    switch (month) {
    case 2: return 28;
    case 4: case 6: case 9: case 11: return 30;
    case 1: case 3: case 5: case 7: case 8: case 10: case 12: return 31;
    default: return 0;
    }
}
