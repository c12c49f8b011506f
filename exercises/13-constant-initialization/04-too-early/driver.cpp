#include <cstdio>
#include "quota.h"

Quota quota({{files}});

int main() { std::printf("%d %d\n", quota.files, budget); }
