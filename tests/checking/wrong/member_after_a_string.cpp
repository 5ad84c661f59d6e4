#include <iostream>
#include <string>

using namespace std;

struct Pupil {
    string name;
    int age;
};

int main()
{
    Pupil p;
    p.name = "Ada";
    if (p.age > 3) /* BLAME uninitialised */
        cout << p.name;
}
