#pragma once
#include <stdlib.h>
__asif_malloc void *memalign(size_t, size_t);
size_t malloc_usable_size(void *);
