long lookup(long key);
int lookup_int(long key);
long lookup_at(const long *key);
long lookup_seven(long, long, long, long, long, long, long);

long before(long key) { return lookup(key + 1); }

long after(long key) { return lookup(key) + 1; }

long named(long key) {
    long found = lookup(key);
    return found;
}

long widened(long key) { return lookup_int(key); }

long lent(long key) { return lookup_at(&key); }

long handed_on(const long *key) { return lookup_at(key + 1); }

long spread(long key) { return lookup_seven(key, 2, 3, 4, 5, 6, 7); }
