#include <string.h>
#include "key.h"

void erase(void *bytes, size_t size) { memset(bytes, 0, size); }
