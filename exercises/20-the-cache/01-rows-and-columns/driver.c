int by_rows(int grid[][32], int rows), by_columns(int grid[][32], int rows);

_Alignas(64) int one[{{rows}}][32], other[{{rows}}][32];

int main(void) {
    return by_rows(one, {{rows}}) + by_columns(other, {{rows}});
}
