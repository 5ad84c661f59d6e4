#include <string>

using namespace std;

int main()
{
    string *a = new string[2];
    delete a; /* BLAME mismatched-free */
}
