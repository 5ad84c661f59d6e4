#include <iostream>
#include <vector>

using namespace std;

int main()
{
    vector<int> v{1, 2, 3};
    v.reserve(10);
    for (size_t i = 0; i <= v.size(); i++)
        cout << v[i]; /* BLAME out-of-bounds */
}
