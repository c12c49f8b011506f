char banner_at(unsigned place) {
    static constexpr char banner[] = "{{text}}";
    return banner[place % (sizeof banner - 1)];
}
