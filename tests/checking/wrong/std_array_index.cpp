#include <array>

using namespace std;

int main()
{
    array<int, 3> a{};
    int i = 3;
    a[i] = 1; /* BLAME out-of-bounds */
}
