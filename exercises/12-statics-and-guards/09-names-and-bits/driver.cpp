void go_slow();
int status();

int main() {
    go_slow();
    return status() != 250;
}
