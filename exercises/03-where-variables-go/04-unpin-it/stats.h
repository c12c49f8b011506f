struct stats {
    int sum, odd;
};

void report(const struct stats *s);
const int *load_values(void);
void summarize(int n);
