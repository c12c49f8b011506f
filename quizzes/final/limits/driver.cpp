void upload(), download(), mirror(int most);

void enforce(int *left) { --*left; }

int main() {
    upload();
    download();
    mirror({{most}});
}
