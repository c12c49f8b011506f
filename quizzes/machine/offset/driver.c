long offset_of(long table, long row);

int main(void) { return offset_of(0, 0) != {{header}}; }
