struct Quota {
    int left;
    Quota(int most) : left(most) {}
};

struct FixedQuota {
    int left;
    constexpr FixedQuota(int most) : left(most) {}
};

void enforce(int *left);

void upload() {
    static Quota quota({{most}});
    enforce(&quota.left);
}

void download() {
    static FixedQuota quota({{most}});
    enforce(&quota.left);
}

void mirror(int most) {
    static FixedQuota quota(most);
    enforce(&quota.left);
}
