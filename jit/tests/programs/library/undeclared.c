// flags: -std=gnu89
// Library functions that are called with no declaration in sight still get their own types.
main() {
    char copy[4];
    printf("%.6f %.6f %.6f\n", asinh(1), acosh(2), atanh(0.5f));
    printf("%.6f %.6f %g %.6f\n", erf(1), erfcf(1), tgamma(5), lgamma(5));
    printf("%g %d\n", logb(10), ilogb(10.0));
    printf("%ld\n", imaxabs(-5000000000));
    __builtin_bcopy("abc", copy, 4);
    puts(copy);
    return 0;
}
