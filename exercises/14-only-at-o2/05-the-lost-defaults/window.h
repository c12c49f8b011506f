struct options {
    int width, height;
};

void show(const struct options *options);

// With a null pointer, the window gets the default size.
void open_window(const struct options *options);
