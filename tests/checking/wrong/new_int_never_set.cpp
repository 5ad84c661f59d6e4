#include <iostream>

using namespace std;

int main()
{
    int *a = new int[3];
    cout << a[1]; /* BLAME uninitialised */
}
