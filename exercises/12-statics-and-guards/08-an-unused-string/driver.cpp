int automatic(), with_static();

int main() {
    for (int i = 0; i < 5; i++)
        with_static();
    return automatic() - 7;
}
