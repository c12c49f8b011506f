int poll_plain(int tries), poll_fenced(int tries);

int main(void) { return poll_plain({{tries}}) + poll_fenced({{tries}}); }
