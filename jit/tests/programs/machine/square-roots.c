/* A root that cannot fail is one instruction, and any other still sets errno. */
#include <errno.h>
#include <math.h>
#include <stdio.h>

double length(double x, double y) { return sqrt(x * x + y * y); }
float narrow(float x) { return sqrtf(x * x + 0.5f) + x; }
double mean(double x, double y) { return sqrt(x * y); }
double shifted(double x) { return sqrt(x * x + -4.0); }
double fraction(unsigned long bits) { return sqrt((bits >> 1) * 0x1p-63); }

int main(int argc, char **argv) {
    printf("%.17g %.9g %.17g %.17g\n", length(-argc, 7), narrow(-3 * argc), fraction(-argc), sqrt(2));
    errno = 0;
    int is_nan = isnan(length(NAN, argc)) != 0;
    printf("%d %d", is_nan, errno);
    double failed = mean(-argc, argc);
    printf(" %d %d", errno == EDOM, isnan(failed) != 0);
    errno = 0;
    failed = shifted(argc);
    printf(" %d %d\n", errno == EDOM, isnan(failed) != 0);
}
