int total(const int *bias, int n) { return *bias * n; }
