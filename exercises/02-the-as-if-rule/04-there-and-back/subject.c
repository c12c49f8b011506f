int round_trip(int x) { return x * 4 / 4; }

unsigned round_trip_unsigned(unsigned x) { return x * 4 / 4; }
