struct Marker {
    Marker() {}
};

int automatic() {
    Marker unused;
    return {{result}};
}

int with_static() {
    static Marker unused;
    return {{result}};
}
