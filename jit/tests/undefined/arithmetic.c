#include <limits.h>
#include <stdlib.h>

int top = INT_MAX, bottom = INT_MIN, zero, minus_one = -1, width = 32;
long sink;

void sum(void) { sink = top + 1; } // sum: signed-overflow
void difference(void) { sink = bottom - 1; } // difference: signed-overflow
void product(void) { sink = (long)top * top * 4; } // product: signed-overflow
void negation(void) { sink = -bottom; } // negation: signed-overflow
void increment(void) { top++; } // increment: signed-overflow
void compound(void) { top += 1; } // compound: signed-overflow
void quotient(void) { sink = bottom / minus_one; } // quotient: signed-overflow
void remainder_of(void) { sink = bottom % minus_one; } // remainder_of: signed-overflow
void promoted(void) { unsigned short s = 65535; sink = s * s; } // promoted: signed-overflow
void constants(void) { sink = INT_MAX + 1; } // constants: signed-overflow
void unused(void) { (void)(top + 1); } // unused: signed-overflow
void absolute(void) { sink = abs(bottom); } // absolute: signed-overflow
void by_zero(void) { sink = 1 / zero; } // by_zero: division-by-zero
void modulo_zero(void) { sink = 1u % zero; } // modulo_zero: division-by-zero
void too_far(void) { sink = 1u << width; } // too_far: shift
void too_far_right(void) { sink = top >> width; } // too_far_right: shift
void backwards(void) { sink = 8 >> minus_one; } // backwards: shift
void wide_count(void) { sink = 1 << (1L << width); } // wide_count: shift
void negative(void) { sink = minus_one << 1; } // negative: shift
void into_sign(void) { sink = top << 1; } // into_sign: shift
void unfit(void) { double d = 1e20; sink = (int)d; } // unfit: float-conversion
void never(void) { __builtin_unreachable(); } // never: unreachable
