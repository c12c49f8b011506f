struct item {
    int price, count;
};
