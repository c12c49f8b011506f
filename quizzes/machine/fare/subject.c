int surcharge(int zone);

int fare(int zone) {
    int price = 200, tax = 10, fee = zone * 3;
    if (zone > 2) {
        price = surcharge(zone);
        tax = 25;
    }
    return price * tax + fee;
}
