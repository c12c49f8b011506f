#include <stdio.h>
enum { PUSH, LOAD, STORE, ADD, MULTIPLY, MASK, LESS, BRANCH, HALT };

long interpret(const int *code) {
    long stack[16], variables[2] = {0}, *top = stack;
    for (const int *next = code;;) {
        switch (*next++) {
        case PUSH: *top++ = *next++; break;
        case LOAD: *top++ = variables[*next++]; break;
        case STORE: variables[*next++] = *--top; break;
        case ADD: top--, top[-1] += *top; break;
        case MULTIPLY: top--, top[-1] *= *top; break;
        case MASK: top--, top[-1] &= *top; break;
        case LESS: top--, top[-1] = top[-1] < *top; break;
        case BRANCH: next = *--top ? code + *next : next + 1; break;
        case HALT: return variables[1];
        }
    }
}

int program[] = {
    LOAD, 1, PUSH, 31, MULTIPLY, LOAD, 0, ADD, PUSH, 0xfffff, MASK, STORE, 1,
    LOAD, 0, PUSH, 1, ADD, STORE, 0, LOAD, 0, PUSH, 5000000, LESS, BRANCH, 0, HALT,
};

int main(void) { printf("%ld\n", interpret(program)); }
