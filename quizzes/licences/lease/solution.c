#include <limits.h>

int would_wrap(int start) {
    return start > INT_MAX - {{days}};
}
