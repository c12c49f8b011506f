int next_id();

int main() { return next_id() - 1; }
