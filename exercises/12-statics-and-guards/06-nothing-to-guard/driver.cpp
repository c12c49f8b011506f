int automatic(), with_static();

int main() {
    for (int i = 0; i < {{n}}; i++)
        with_static();
    return automatic() - {{result}};
}
