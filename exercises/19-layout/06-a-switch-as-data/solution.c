int mystery(int key) {
    switch (key) {
    case 10: return 7;
    case 11: return 40;
    case 13: return 2;
    case 14: return 19;
    default: return 99;
    }
}
