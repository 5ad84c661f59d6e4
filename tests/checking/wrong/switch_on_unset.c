int main(void)
{
    int choice;
    switch (choice) { /* BLAME uninitialised */
    case 1:
        return 1;
    case 2:
        return 5;
    }
}
