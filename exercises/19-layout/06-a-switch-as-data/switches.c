int fee(int zone) {
    switch (zone) {
    case 3: return 28;
    case 4: return 5;
    case 5: return 90;
    case 7: return 12;
    default: return -1;
    }
}

int pence(int coin) {
    switch (coin) {
    case 1: return 10;
    case 2: return 20;
    case 3: return 30;
    case 4: return 40;
    default: return 0;
    }
}

int service(int port) {
    switch (port) {
    case 22: return 7;
    case 80: return 2;
    case 443: return 9;
    case 8080: return 4;
    default: return 0;
    }
}
