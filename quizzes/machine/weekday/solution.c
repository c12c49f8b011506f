int hours(int day, int usual) {
    return day == 0 ? usual : day == 1 ? {{weekend}} : 0;
}
