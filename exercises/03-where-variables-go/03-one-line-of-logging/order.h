struct order {
    int price, count;
    int notes[{{spare}}];
};

void log_order(const struct order *o);
void log_number(int number);
void log_pointer(const int *number);
