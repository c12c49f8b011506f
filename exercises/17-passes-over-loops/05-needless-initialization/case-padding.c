// Three bytes of this struct belong to no member.
int second(const void *bytes) { return ((const unsigned char *)bytes)[1]; }
int f(void) {
    struct {
        char tag;
        int n;
    } s;
    s.tag = 1;
    s.n = 2;
    return second(&s);
}
int main(void) { return f(); }
