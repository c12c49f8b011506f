int sample();

int main() {
    return sample() != 4 * '-';
}
