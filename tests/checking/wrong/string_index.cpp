#include <string>

using namespace std;

int main()
{
    string s = "abc";
    s[7] = 'x'; /* BLAME out-of-bounds */
}
