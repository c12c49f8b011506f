struct job {
    long owner;
};
