extern long hits;
void count(const int *v, int n);

int main(void) {
    int v[] = {3, -1, 4, -1, -5};
    count(v, 5);
    return hits != 3;
}
