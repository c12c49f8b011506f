#include <stddef.h>

struct device;
int pending(const struct device *d);

int main(void) { return pending(NULL); }
