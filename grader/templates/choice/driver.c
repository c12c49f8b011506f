int spread(int low, int high);

int main(void) { return spread(4, 4); }
