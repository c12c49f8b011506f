int fare(int zone);
int surcharge(int zone) { return zone * 100; }

int main(void) { return fare(0) != 2000; }
