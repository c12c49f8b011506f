struct range {
    int low, high;
};

int two_pointers(int *p, int *q) {
    *p = 1;
    *q = 2;
    return *p;
}

int two_members(struct range *r) {
    r->low = 1;
    r->high = 2;
    return r->low;
}

int two_spellings(int *v) {
    int *next = v + 1;
    v[2] = 1;
    *(next + 1) = 2;
    return v[2];
}
