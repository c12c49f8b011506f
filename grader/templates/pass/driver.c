int nothing(int x);

int main(void) {
    return nothing(4);
}
