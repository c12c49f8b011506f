#include <stdio.h>
#define SHOW(x) printf("%s = %ld\n", #x, (long)(x))
typedef int Binary(int, int), *Pointer, Row[3];
Binary add, subtract;
int add(int a, int b) { return a + b; }
int (subtract)(int a, int b) { return a - b; }
static int (*choose(int which))(int, int) { return which ? add : &subtract; }
static int (*(*chooser(void))(int))(int, int) { return choose; }
static int grid[2][3] = {{1, 2, 3}, {4, 5, 6}};
static int (*row(int n))[3] { return grid + n; }
int call(int (int, int), int ([3]));
int call(int f(int, int), int r[3]) { return f(r[0], r[2]); }
int unnamed(int (), int (*)(), int (*[4])(int), int[][3], int (((*))));
int qualified(int[const 2], int[static 2], int[restrict], int, int[*]);
int qualified(int a[const 2], int b[const static 2], int c[volatile], int n, int d[n]) {
    c++;
    return *a + *b + *c + d[n - 1] + sizeof d;
}
long unsigned static int const long odd = 1;
int typedef Late;
const Row constant_row = {7, 8, 9};;

int main(void) {
    Binary *table[] = {add, subtract};
    Late ((plain)) = 2, *(pointer) = &plain, (*(to_row))[3] = grid;
    SHOW(chooser()(0)(9, 4));
    SHOW((***table[0])(1, *pointer));
    SHOW((&*&add)(1, 1));
    SHOW((*row(1))[2] + 1[to_row][0] + 2[0[grid]]);
    SHOW(call(subtract, grid[1]));
    SHOW(qualified(*grid, *grid, *grid, 3, *grid));
    SHOW(sizeof(int (*)[5]) + sizeof(int *[5]) + sizeof(int (*[2])(void)) + sizeof(Row[2]));
    SHOW(sizeof odd + sizeof(short signed) + constant_row[1]);
    SHOW((char *)(&grid + 1) - (char *)grid);
}
