unsigned long bits_up_to(int last);

int main(void) { return bits_up_to({{last}}) == 0; }
