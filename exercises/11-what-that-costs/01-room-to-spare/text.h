class Text {
    int size_;
    char bytes_[{{room}}];

public:
    Text() : size_(0) {}
    int size() const { return size_; }
    void append(const char *more); // These two are in another file.
    void print() const;
};
