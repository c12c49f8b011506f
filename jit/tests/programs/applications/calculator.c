// A recursive-descent parser that compiles to bytecode, and a stack machine that runs it.
#include <stdio.h>
#include <stdlib.h>
enum opcode { PUSH, ADD = '+', SUBTRACT = '-', MULTIPLY = '*', DIVIDE = '/', NEGATE = '~' };
static struct instruction { enum opcode opcode; double operand; } code[64], *end;
static char *cursor;
static void sum(void);
static void emit(enum opcode opcode, double operand) { *end++ = (struct instruction){opcode, operand}; }

static void factor(void) {
    if (*cursor == '(') cursor++, sum(), cursor++;
    else if (*cursor == '-') cursor++, factor(), emit(NEGATE, 0);
    else emit(PUSH, strtod(cursor, &cursor));
}
static void chain(void operand(void), char one, char other) {
    operand();
    for (char sign; (sign = *cursor) == one || sign == other; emit(sign, 0)) cursor++, operand();
}
static void product(void) { chain(factor, '*', '/'); }
static void sum(void) { chain(product, '+', '-'); }

static double execute(void) {
    double stack[16], *top = stack;
    for (const struct instruction *at = code; at < end; at++) {
        switch (at->opcode) {
        case PUSH: *++top = at->operand; continue;
        case NEGATE: *top = -*top; continue;
        case ADD: top[-1] += *top; break;
        case SUBTRACT: top[-1] -= *top; break;
        case MULTIPLY: top[-1] *= *top; break;
        case DIVIDE: top[-1] /= *top; break;
        }
        top--;
    }
    return *top;
}

int main(void) {
    char *inputs[] = {"1+2*3", "(1+2)*-3", "10/4-2-1", "-(-(2.5*(3+1)))/8", NULL};
    for (char **input = inputs; (cursor = *input); input++) {
        end = code;
        sum();
        printf("%s = %g\n", *input, execute());
    }
}
