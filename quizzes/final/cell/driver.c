int cell_index(int row, int column);

int main(void) { return cell_index(0, 0) != {{border}}; }
